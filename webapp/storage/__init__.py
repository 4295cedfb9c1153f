"""Uploads, tables, trees, exercises and jobs in SQL."""
