"""The tables, figure and claims of Bhatt & Gopal (2005)."""
