"""What the user asks for, checked and put in one spelling."""
