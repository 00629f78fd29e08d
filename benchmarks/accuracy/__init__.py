"""How often the verifier is right: on a zoo of right solutions, and on their mutants."""
