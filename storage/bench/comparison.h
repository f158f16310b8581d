#pragma once

#include "engine/bench/measurement.h"

// Measurements as people read them: the same in the terminal, the window, the report and LaTeX.
namespace weedscope {

/// The measurements that differ only in their batch size, in order of that.
struct Series {
    /// Says what sets it apart from the others, and its origin unless that is measured.
    std::string name;
    /// The same without the number of threads.
    std::string family;
    Measurements rows;

    [[nodiscard]] const Measurement& first() const { return rows.front(); }
    [[nodiscard]] bool isPublished() const { return first().timeOrigin == Origin::Published; }
    /// Its model, accuracy and the like, in a line.
    [[nodiscard]] std::string details() const;
};

using Comparison = std::vector<Series>;

Comparison comparisonOf(const Measurements& measurements, bool withPublished = false);

/// To three significant digits, and no exponent.
std::string figureText(double value);
/// As "0.153 ± 0.002", or a dash.
std::string figureText(const std::optional<Estimate>& estimate);
/// As "measured, chip".
std::string powerOriginText(const Power& power);
std::optional<Estimate> times(std::optional<Estimate> estimate, double factor);

struct FigureColumn {
    const char* heading;
    std::optional<Estimate> (*figure)(const Measurement&);
    bool needsPower = false;
};

std::span<const FigureColumn> figureColumns();

/// A heading, and a row for each measurement of each series in turn. Power is left out if none has any.
std::vector<std::vector<std::string>> cellsOf(const Comparison& comparison);

/// What a reader of those cells must know: the method, the machines, why power is missing, and the paper.
std::vector<std::string> notesOn(const Comparison& comparison, bool withRemedies = true);
/// Those of the notes that put the figures in doubt.
std::vector<std::string> cautionsOn(const Comparison& comparison);

} // namespace weedscope
