"""What rules and scorecards share: they print, run as SQL, and are stored as JSON."""
