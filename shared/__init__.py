"""Data generators, real data sets and plots for the course. No assigned algorithm lives here."""
