#pragma once

#include "engine/core/progress.h"
#include "storage/bench/comparison.h"
#include "storage/project/project.h"
#include "ui/charts/chart_kinds.h"

namespace weedscope::ui {

struct ComparisonKind {
    const char* id = "";
    const char* extension = "";
    const char* title = "";
};

inline constexpr std::array<ComparisonKind, 7> comparisonKinds = {{
    {"pdf", "pdf", QT_TRANSLATE_NOOP("ComparisonKind", "Report with every plot (PDF)")},
    {"latex", "tex", QT_TRANSLATE_NOOP("ComparisonKind", "Table (LaTeX)")},
    {"csv", "csv", QT_TRANSLATE_NOOP("ComparisonKind", "Table (CSV)")},
    {"layers", "csv", QT_TRANSLATE_NOOP("ComparisonKind", "Time of each layer (CSV)")},
    {"samples", "csv", QT_TRANSLATE_NOOP("ComparisonKind", "Every timed batch (CSV)")},
    {"readings", "csv", QT_TRANSLATE_NOOP("ComparisonKind", "Every sensor reading (CSV)")},
    {"plot", "png", QT_TRANSLATE_NOOP("ComparisonKind", "Plot (PNG or PDF)")},
}};

/// The one asked for, or by the file's extension. Throws FileError if that does not tell, or is another kind's.
std::string comparisonKindFor(const std::filesystem::path& out, const std::string& asked, bool ofOnePlot);

struct ComparisonExport {
    Comparison comparison;
    std::string kind;
    std::filesystem::path out;
    ChartChoice chart = {};

    [[nodiscard]] bool isPainted() const { return kind == "pdf" || kind == "plot"; }
};

/// Draws the charts, and so belongs on the GUI thread. What it returns writes the file, on any. Both throw Error.
std::function<void(const Project&, const Progress&)> prepare(const ComparisonExport& request);

} // namespace weedscope::ui
