"""What is compared between a release's results and today's. Only ever add to it."""

SAMPLES = {
    "ru": "Городу нужен трамвай. Конечно, рельсы стоят дорого, но воздух станет чище.",
    "zh": "我们应该爱护树木，因为它们净化空气。\n会议昨天上午在礼堂举行。",
    "xx": "我们 应该 修 桥 。\n新 桥 昨天 建成 。",
}


def sample(lang):
    return SAMPLES[lang]


def results(doc):
    """Names and offsets, which must be equal, and numbers, which must be close."""
    exact, numbers = [], [doc._.argumentativeness]
    for key in sorted(doc.spans):
        for span in doc.spans[key]:
            exact.append([key, span.start_char, span.end_char, span.label_])
            if key == "discourse_markers":
                exact.append([span._.marker, span._.marker_negated])
            elif key == "adus":
                numbers += span._.stance_scores.values()
                exact.append([piece["text"] for piece in span._.stance_evidence])
            else:
                numbers += span._.arg_score, span._.arg_raw_score
                exact.append([piece["text"] for piece in span._.arg_evidence])
    for relation in doc._.arg_relations:
        exact.append([relation["source"], relation["target"], relation["type"]])
        numbers.append(relation["score"])
    return {"exact": exact, "numbers": numbers}


def topic_results(doc):
    exact, numbers = [doc._.topic_claims], []
    for owner in (doc, *doc.spans.get("adus", ())):
        for name, stance in owner._.topic_stance.items():
            exact.append([name, stance["label"]])
            numbers += stance["scores"].values()
    for pieces in doc._.topic_evidence.values():
        exact.append([piece["text"] for piece in pieces])
    return {"exact": exact, "numbers": numbers}
