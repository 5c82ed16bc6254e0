"""Long work as background processes, which outlive the page that started them.

`job` is the mechanism and `process` the program that runs one job. Each kind of work is a
`job.Request`: `builds` has those that change a corpus, and `studies` those of the Segment page.
"""
