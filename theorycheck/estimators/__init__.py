"""What policies keep of an arm's rewards, as compiled code."""
