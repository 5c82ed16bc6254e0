"""The map, the diagram and the timeline, which Skim and `Corpus.plot` both show.

Each is built as the plain dict that Plotly takes for a figure. A page sends that to the browser as
it is, because making a `plotly.graph_objects.Figure` of it would slow every click.
"""
