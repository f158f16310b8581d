#pragma once

#include <QtGlobal>

#include <array>
#include <optional>

namespace weedscope::ui {

struct ChartKind {
    const char* id = "";
    const char* title = "";
    /// Whether it shows one batch size of each series.
    bool ofOneBatch = false;
};

inline constexpr std::array<ChartKind, 11> chartKinds = {{
    {"time", QT_TRANSLATE_NOOP("ChartKind", "Time per image against batch size")},
    {"power", QT_TRANSLATE_NOOP("ChartKind", "Power against batch size")},
    {"latency", QT_TRANSLATE_NOOP("ChartKind", "Latency against batch size")},
    {"energy", QT_TRANSLATE_NOOP("ChartKind", "Energy per image")},
    {"distribution", QT_TRANSLATE_NOOP("ChartKind", "Latency distribution"), true},
    {"power-trace", QT_TRANSLATE_NOOP("ChartKind", "Power over time")},
    {"layers", QT_TRANSLATE_NOOP("ChartKind", "Time per layer"), true},
    {"stages", QT_TRANSLATE_NOOP("ChartKind", "Time per stage"), true},
    {"threads", QT_TRANSLATE_NOOP("ChartKind", "Thread scaling"), true},
    {"accuracy-latency", QT_TRANSLATE_NOOP("ChartKind", "Accuracy against latency"), true},
    {"accuracy-energy", QT_TRANSLATE_NOOP("ChartKind", "Accuracy against energy"), true},
}};

struct ChartChoice {
    /// A position in chartKinds.
    int kind = 0;
    /// 0 for the largest of each series.
    int batch = 0;
    /// By default, whatever suits the chart.
    std::optional<bool> logX = {};
    std::optional<bool> logY = {};
};

} // namespace weedscope::ui
