"""The tables and figures of Xu, Wang, Meng & Zhang 2020."""
