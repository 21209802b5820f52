"""The C4.5 decision tree (Quinlan 1993)."""
