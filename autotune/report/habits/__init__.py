"""How strong play chooses, in a few rules of thumb, each with how often it is true."""
