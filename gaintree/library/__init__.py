"""What `import gaintree` offers: a thin layer over the functions that the site and the commands call."""
