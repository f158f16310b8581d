#include "storage/bench/comparison.h"

#include "engine/bench/published.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace weedscope {
namespace {

constexpr std::array<FigureColumn, 8> columns = {{
    {"ms/image", [](const Measurement& row) { return std::optional(row.msPerImage); }},
    {"p99 ms", [](const Measurement& row) { return row.p99Ms; }},
    {"Images/s", [](const Measurement& row) { return row.imagesPerSecond; }},
    {"GOPS", [](const Measurement& row) { return row.gops(); }},
    {"W", [](const Measurement& row) { return row.power.watts; }, true},
    {"Idle W",
     [](const Measurement& row) {
         return row.power.idleWatts ? std::optional(Estimate{*row.power.idleWatts}) : std::nullopt;
     },
     true},
    {"mJ/image", [](const Measurement& row) { return times(row.joulesPerImage(), 1000); }, true},
    {"GOPS/W", [](const Measurement& row) { return row.gopsPerWatt(); }, true},
}};

int decimalsFor(double value)
{
    return value > 0 ? std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 9) : 0;
}

auto keyOf(const Measurement& row)
{
    return std::tie(row.machine, row.engine, row.device, row.model, row.modelHash, row.threads);
}

void addNames(Comparison& comparison)
{
    for (Series& series : comparison) {
        const Measurement& own = series.first();
        const auto another = [&](const auto& holds) {
            return std::ranges::any_of(
                comparison, [&](const Series& other) { return !other.isPublished() && holds(other.first()); });
        };
        std::string name = own.device;
        if (another([&](const Measurement& other) {
                return other.machine == own.machine && other.device == own.device && other.engine != own.engine;
            }))
            name += " (" + own.engine + ")";
        if (series.isPublished() || another([&](const Measurement& other) { return other.modelHash != own.modelHash; }))
            name += ", " + own.model;
        if (another(
                [&](const Measurement& other) { return other.model == own.model && other.modelHash != own.modelHash; }))
            name += " " + own.modelHash.substr(0, 6);
        if (!series.isPublished() && another([&](const Measurement& other) { return other.machine != own.machine; }))
            name += ", on " + own.machine;
        const std::string origin =
            own.timeOrigin == Origin::Measured ? "" : fmt::format(" ({})", nameOf(own.timeOrigin));
        series.family = name + origin;
        if (own.threads > 0)
            name += fmt::format(", {} thread{}", own.threads, own.threads == 1 ? "" : "s");
        series.name = name + origin;
    }
}

bool hasPower(const Comparison& comparison)
{
    return std::ranges::any_of(comparison, [](const Series& series) {
        return std::ranges::any_of(series.rows, [](const Measurement& row) { return row.power.watts.has_value(); });
    });
}

std::string accuracyText(const Measurement& row)
{
    if (row.judged == 0)
        return fmt::format("accuracy {:.2f}% on {}", 100 * *row.accuracy, row.labels);
    const auto [low, high] = row.accuracyInterval();
    return fmt::format("accuracy {:.2f}% ({:.1f} to {:.1f}) on {} photos of {}", 100 * *row.accuracy, 100 * low,
                       100 * high, row.judged, row.labels);
}

} // namespace

std::string Series::details() const
{
    std::vector<std::string> parts;
    if (!isPublished())
        parts.push_back(fmt::format("model {} ({})", first().model, first().modelHash.substr(0, 8)));
    if (const auto judged = std::ranges::max_element(rows, {}, &Measurement::judged); judged->accuracy)
        parts.push_back(accuracyText(*judged));
    if (!isPublished() && !first().equalsReference)
        parts.emplace_back("a float network, not bit-exact");
    else if (!isPublished())
        parts.emplace_back(std::ranges::all_of(rows, [](const Measurement& row) { return row.equalsReference == true; })
                               ? "scores equal the reference's"
                               : "SCORES DIFFER FROM THE REFERENCE'S");
    if (rows.back().cyclesPerImage)
        parts.push_back(fmt::format("{:.0f} cycles an image", *rows.back().cyclesPerImage));
    parts.push_back(fmt::format("times {} ({})", nameOf(first().timeOrigin), first().timeScope));
    return fmt::to_string(fmt::join(parts, "; "));
}

Comparison comparisonOf(const Measurements& measurements, bool withPublished)
{
    Comparison comparison;
    const auto add = [&](const Measurement& row) {
        auto series =
            std::ranges::find_if(comparison, [&](const Series& each) { return keyOf(each.first()) == keyOf(row); });
        if (series == comparison.end())
            series = comparison.emplace(comparison.end());
        series->rows.insert(std::ranges::upper_bound(series->rows, row.batch, {}, &Measurement::batch), row);
    };
    std::ranges::for_each(measurements, add);
    if (withPublished)
        std::ranges::for_each(publishedMeasurements(), add);
    addNames(comparison);
    return comparison;
}

std::string figureText(double value)
{
    return fmt::format("{:.{}f}", value, decimalsFor(value));
}

std::string figureText(const std::optional<Estimate>& estimate)
{
    if (!estimate)
        return "–";
    if (!estimate->margin)
        return figureText(estimate->value);
    // Rounded up, so that an interval never reads as narrower than it is.
    const int decimals = decimalsFor(estimate->value);
    const double unit = std::pow(10, decimals);
    return fmt::format("{} ± {:.{}f}", figureText(estimate->value), std::ceil(*estimate->margin * unit) / unit,
                       decimals);
}

std::string powerOriginText(const Power& power)
{
    return nameOf(power.origin) + (power.scope.empty() ? "" : ", " + power.scope);
}

std::optional<Estimate> times(std::optional<Estimate> estimate, double factor)
{
    if (estimate) {
        estimate->value *= factor;
        if (estimate->margin)
            *estimate->margin *= factor;
    }
    return estimate;
}

std::span<const FigureColumn> figureColumns()
{
    return columns;
}

std::vector<std::vector<std::string>> cellsOf(const Comparison& comparison)
{
    const bool withPower = hasPower(comparison);
    const auto line = [&](const std::string& batch, const auto& cell, const std::string& power) {
        std::vector<std::string> cells = {batch};
        for (const FigureColumn& column : columns)
            if (withPower || !column.needsPower)
                cells.emplace_back(cell(column));
        cells.push_back(power);
        return cells;
    };
    std::vector<std::vector<std::string>> lines = {line("Batch", std::mem_fn(&FigureColumn::heading), "Power")};
    for (const Series& series : comparison)
        for (const Measurement& row : series.rows)
            lines.push_back(line(
                std::to_string(row.batch), [&](const FigureColumn& column) { return figureText(column.figure(row)); },
                powerOriginText(row.power)));
    return lines;
}

std::vector<std::string> cautionsOn(const Comparison& comparison)
{
    constexpr double quietShare = 0.15;
    std::vector<std::string> cautions;
    for (const Series& series : comparison)
        if (const double busy =
                std::ranges::max_element(series.rows, {}, &Measurement::busyShare)->busyShare.value_or(0);
            busy > quietShare)
            cautions.push_back(fmt::format("Other work took {:.0f}% of the processors just before {} was measured, "
                                           "which makes its time and power too high.",
                                           100 * busy, series.name));
    return cautions;
}

std::vector<std::string> notesOn(const Comparison& comparison, bool withRemedies)
{
    std::vector<std::string> notes = {
        "Times are from resized pixels to scores: the median and the 99th percentile of a batch's time, divided by its "
        "size. Margins are 95% confidence intervals over the repeats. Energy includes the idle power."};
    const auto add = [&](const std::string& note) {
        if (std::ranges::find(notes, note) == notes.end())
            notes.push_back(note);
    };
    std::ranges::for_each(cautionsOn(comparison), add);
    for (const Series& series : comparison) {
        if (series.isPublished()) {
            add(fmt::format("Published figures are from {}.", publishedSource));
            continue;
        }
        for (const Measurement& row : series.rows) {
            add(fmt::format("Machine {}: {}.", row.machine, row.system));
            if (row.driver != "weedscope")
                add(fmt::format("Driver of {}: {}.", row.device, row.driver));
            if (row.power.watts)
                add(fmt::format("Power of {}: {}.", row.device, row.power.meter));
            else if (withRemedies)
                add(fmt::format("Power is unavailable: {}.", row.power.reason));
        }
    }
    return notes;
}

} // namespace weedscope
