#include "ui/report/comparison_export.h"

#include "engine/core/text.h"
#include "storage/bench/bench_tables.h"
#include "storage/export/destination.h"
#include "storage/export/table_files.h"
#include "ui/plots/plot_file.h"
#include "ui/report/comparison_section.h"
#include "ui/session/paths.h"

namespace weedscope::ui {
namespace {

namespace fs = std::filesystem;
using Writer = std::function<void(const Project&, const Progress&, const fs::path&)>;

Writer writerFor(const ComparisonExport& request)
{
    if (request.kind == "plot") {
        const Chart chart = chartOf(request.comparison, request.chart);
        if (chart.curves.empty())
            throw Error(chart.problem.toStdString());
        return [printed = PrintedChart(chart)](const Project& /*project*/, const Progress& /*progress*/,
                                               const fs::path& file) {
            writePlot(file, printed.plot, printed.size + QSize(24, 24));
        };
    }
    if (request.kind == "pdf")
        return [section = ComparisonSection(request.comparison, request.chart.batch)](
                   const Project& project, const Progress& /*progress*/, const fs::path& file) {
            section.write(file, toText(project.file().stem()));
        };
    return [kind = request.kind, comparison = request.comparison](const Project& project, const Progress& progress,
                                                                  const fs::path& file) {
        if (kind == "latex")
            writeStream(file, [&](std::ostream& out) { out << latexOf(comparison); });
        else if (kind == "samples")
            writeCsv(watched(sampleTable(project, comparison), progress), file);
        else
            writeCsv((kind == "layers"     ? layerTable
                      : kind == "readings" ? readingTable
                                           : benchTable)(comparison),
                     file);
    };
}

} // namespace

std::string comparisonKindFor(const fs::path& out, const std::string& asked, bool ofOnePlot)
{
    const std::string extension = caseFolded(out.extension().native());
    if (ofOnePlot || asked == "plot") {
        if ((extension != ".png" && extension != ".pdf") ||
            (!asked.empty() && asked != "plot" && '.' + asked != extension))
            throw FileError(out, "a plot is written only as .png or .pdf");
        return "plot";
    }
    for (const ComparisonKind& kind : comparisonKinds)
        if (extension == std::string(".") + kind.extension && (asked.empty() || asked == kind.id))
            return kind.id;
    throw FileError(out, asked.empty() ? "its name must end in .csv, .tex, .pdf or .png"
                                       : std::string("its name must end in .") +
                                             std::ranges::find(comparisonKinds, asked, &ComparisonKind::id)->extension);
}

std::function<void(const Project&, const Progress&)> prepare(const ComparisonExport& request)
{
    return [write = writerFor(request), out = request.out, isPlot = request.kind == "plot"](const Project& project,
                                                                                            const Progress& progress) {
        Destination(project, out, isPlot ? Destination::Kind::Picture : Destination::Kind::File)
            .fill([&](const fs::path& staged) { write(project, progress, staged); });
    };
}

} // namespace weedscope::ui
