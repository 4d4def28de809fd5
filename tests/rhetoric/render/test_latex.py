from rhetoric.render.latex import latex_table


def test_a_table_needs_no_editing():
    rows = [
        {"System": "tsv_ffn_skipgram", "F1": 78.94, "F1 s.d.": 2.3, "gap": -0.5},
        {"System": r"[50% & \x]", "F1": 82.1, "F1 s.d.": 0.0},
    ]
    assert latex_table(rows).splitlines() == [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"System & F1 & Gap \\",
        r"\midrule",
        r"TSV FFN skip-gram & 78.9 $\pm$ 2.3 & $-$0.5 \\",
        r"{}[50\% \& \textbackslash{}x] & \textbf{82.1} &  \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
