"""Background jobs: a row in SQL, which a server leases and hands to its pool of processes or to Dask.

A job's result follows from its arguments, so one that was cut off is simply started again.
"""
