"""Uploads, tables, trees and jobs in SQL."""

from webapp.storage import exercises  # noqa: F401  backups and the quota need its tables in the metadata
