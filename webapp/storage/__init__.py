"""Uploads, tables, trees and jobs in SQL."""
