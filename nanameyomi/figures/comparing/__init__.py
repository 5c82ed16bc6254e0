"""The figures of the Compare page, which `corpus.plot` also draws for notebooks."""
