"""What a user can do, and who may. A page, its API call and its command are thin callers of one action."""
