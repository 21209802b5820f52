"""The tables, figures, probes and rules of Xu, Wang, Meng & Zhang 2020."""
