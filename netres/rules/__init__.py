"""May this link be followed? Each verdict has a name."""
