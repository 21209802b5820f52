"""The engine that compares methods on shared splits. It knows no config, workflow or paper."""
