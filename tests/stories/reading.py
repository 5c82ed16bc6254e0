def stories_of(corpus, **filters):
    return [story["ids"] for story in corpus.records.stories(filters)]


def story_of(corpus, id_):
    (found,) = (ids for ids in stories_of(corpus) if id_ in ids)
    return found
