"""The SVM: its problems, the claims about the dual and the primal, and the known slips."""
