"""What `verifier init` writes: an assignment file and the stubs that go with it."""
