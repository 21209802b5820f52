"""The `softcut` command. Its modules import the scientific stack only when they run."""
