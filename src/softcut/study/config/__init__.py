"""The keys of the config, their checks, and the trials that they ask for."""
