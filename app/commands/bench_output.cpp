#include "app/commands/bench_output.h"

#include "app/console/console.h"
#include "storage/bench/bench_tables.h"
#include "storage/export/table_files.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace weedscope::commands {
namespace {

using namespace console;

Json resultsOf(const Comparison& comparison)
{
    const Table table = benchTable(comparison);
    Json results = Json::array();
    for (const Series& series : comparison) {
        for (const Measurement& measurement : series.rows) {
            Json result = jsonOf(table, table.row(results.size()));
            result["layers"] = Json::array();
            for (const LayerTime& layer : measurement.layers)
                result["layers"].push_back({{"name", layer.name}, {"ms_per_image", layer.ms}});
            results.push_back(std::move(result));
        }
    }
    return results;
}

std::string stagesOf(const Measurement& measurement)
{
    std::vector<std::string> stages;
    for (std::size_t stage = 0; stage < stageNames.size(); ++stage)
        if (measurement.stageMs[stage] > 0)
            stages.push_back(fmt::format("{} {}", stageNames[stage], figureText(*measurement.stageMs[stage])));
    return stages.empty()
               ? ""
               : fmt::format("ms/image by stage at batch {}: {}\n", measurement.batch, fmt::join(stages, ", "));
}

std::string textOf(const Comparison& comparison)
{
    const std::vector<Cells> cells = cellsOf(comparison);
    std::vector<int> widths(cells[0].size());
    for (const Cells& line : cells)
        for (std::size_t column = 0; column + 1 < line.size(); ++column)
            widths[column] = std::min(widths[column], -textWidth(line[column]));
    std::string text;
    auto line = cells.begin();
    for (const Series& series : comparison) {
        text += printable(series.name) + '\n' + printable(series.details()) + '\n' + tableLine(cells[0], widths);
        for (std::size_t row = 0; row < series.rows.size(); ++row)
            text += tableLine(*++line, widths);
        text += stagesOf(series.rows.back()) + '\n';
    }
    for (const std::string& note : notesOn(comparison))
        text += printable(note) + '\n';
    return text;
}

} // namespace

void printComparison(Format format, const Comparison& comparison, const Json& failures)
{
    if (format == Format::Json) {
        print(jsonText({{"results", resultsOf(comparison)}, {"failed", failures}}) + '\n');
    } else if (format == Format::Csv) {
        const Table table = benchTable(comparison);
        for (std::size_t row = 0; row < table.rows; ++row)
            print((row == 0 ? csvHeaderOf(table) : "") + csvLineOf(table, table.row(row)));
    } else if (!comparison.empty()) {
        print(textOf(comparison));
    }
}

} // namespace weedscope::commands
