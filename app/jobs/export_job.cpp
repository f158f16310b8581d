#include "app/jobs/export_job.h"

#include "app/jobs/picture_exports.h"
#include "engine/core/text.h"
#include "storage/export/dataset_export.h"
#include "storage/export/destination.h"
#include "storage/export/survey_tables.h"
#include "storage/export/table_files.h"
#include "storage/export/weedcoco.h"
#include "storage/gis/gis.h"
#include "ui/plots/map_plot.h"
#include "ui/plots/matrix_plot.h"
#include "ui/plots/plot_file.h"
#include "ui/plots/species_plot.h"
#include "ui/report/comparison_section.h"
#include "ui/report/report.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace weedscope {
namespace {

namespace fs = std::filesystem;
using Output = ui::ExportKind::Output;

class Export {
public:
    Export(const Project& project, const Survey& survey, const ui::ExportRequest& request, const Progress& progress)
        : m_project(project)
        , m_survey(survey)
        , m_request(request)
        , m_progress(progress)
        , m_records(select(survey, request.filter))
    {
    }

    ui::Exported run()
    {
        static const std::map<std::string, void (Export::*)()> writers = {{"pdf", &Export::pdf},
                                                                          {"csv", &Export::csv},
                                                                          {"xlsx", &Export::xlsx},
                                                                          {"geojson", &Export::geoJson},
                                                                          {"shapefile", &Export::shapefile},
                                                                          {"treatment", &Export::treatment},
                                                                          {"weedcoco", &Export::weedCoco},
                                                                          {"fiftyone", &Export::fiftyOne},
                                                                          {"folders", &Export::folders},
                                                                          {"overlays", &Export::overlays},
                                                                          {"heatmaps", &Export::heatMaps},
                                                                          {"map", &Export::map},
                                                                          {"chart", &Export::chart},
                                                                          {"matrix", &Export::matrix}};
        if (m_records.empty() && !isOnlyComparison())
            throw FileError(m_project.file(), select(m_survey).empty() ? "it has no photos to export"
                                                                       : "none of its photos passes the filter");
        if (ui::followsScopeOnly(m_request.kind) && m_request.filter != Filter{m_request.filter.scope})
            throw Error("a " + m_request.kind +
                        " counts every photo of its folder, dates or area, and takes no other filter; --spray chooses "
                        "what to spray");
        for (const fs::path& layer : {m_request.map.boundary, m_request.map.backdrop})
            if (std::error_code absent; fs::equivalent(layer, m_request.out, absent))
                throw FileError(m_request.out, "this is a layer of the map, and no export writes over it");
        m_result.records = m_records.size();
        Destination(m_project, m_request.out, destinationKind()).fill([this](const fs::path& staged) {
            m_file = staged;
            (this->*writers.at(m_request.kind))();
            m_progress.at(1, 1);
        });
        return std::move(m_result);
    }

private:
    [[nodiscard]] std::string extension() const { return caseFolded(m_request.out.extension().native()); }
    [[nodiscard]] bool isOnlyComparison() const { return m_request.comparison && select(m_survey).empty(); }
    [[nodiscard]] bool asksForGeoJson() const
    {
        return m_request.kind == "treatment" && (extension() == ".geojson" || extension() == ".json");
    }

    [[nodiscard]] Destination::Kind destinationKind() const
    {
        const auto* kind = std::ranges::find_if(
            ui::exportKinds, [this](const ui::ExportKind& each) { return each.id == m_request.kind; });
        if (kind == ui::exportKinds.end())
            throw Error("there is no export called '" + m_request.kind + "'");
        if (kind->output == Output::File || asksForGeoJson())
            return Destination::Kind::File;
        if (kind->output == Output::Picture)
            return Destination::Kind::Picture;
        return kind->output == Output::Shapes && extension() == ".shp" ? Destination::Kind::Shapefile
                                                                       : Destination::Kind::Folder;
    }

    [[nodiscard]] Table records() const { return watched(recordTable(m_survey, m_records), m_progress); }

    static ui::MapGround ground(const MapSettings& settings)
    try {
        return ui::loadGround(settings);
    } catch (const FileError& error) {
        throw FileError(
            error.file(),
            error.reason() +
                "; it is a layer of the map, so import it again or remove it (--boundary '', --backdrop '')");
    }

    void writeShapes(const Table& table)
    {
        const fs::path file = fs::is_directory(m_file) ? m_file / (caseFolded(table.name) + ".shp") : m_file;
        if (const std::size_t cut = gis().writeShapefile(table, file); cut > 0)
            m_result.messages.push_back(fmt::format(
                "a shapefile holds 254 bytes of text, so {} longer notes or paths were cut; GeoJSON keeps them whole",
                cut));
    }

    // Those of a photo that could not be read are not in the export.
    void leaveOut(std::vector<Failure> failures)
    {
        std::set<std::string> failed;
        for (const Failure& failure : failures)
            failed.insert(failure.file);
        m_result.records =
            std::ranges::count_if(m_records, [&](RecordRef ref) { return !failed.contains(m_survey.photo(ref).file); });
        if (m_result.records == 0)
            throw FileError(failures[0].file,
                            failures[0].reason +
                                "; no photo could be read, so nothing was exported. If they have moved, relink them");
        m_result.failures = std::move(failures);
    }

    void csv() { writeCsv(records(), m_file); }
    void xlsx() { writeXlsx({records(), speciesTable(m_survey, summarise(m_survey, m_request.filter))}, m_file); }
    void geoJson() { writeGeoJson(records(), m_file); }
    void shapefile() { writeShapes(records()); }
    void weedCoco() { m_result.messages = writeWeedCoco(m_survey, m_records, m_request.facts, m_file, m_progress); }
    void fiftyOne() { leaveOut(writeFiftyOne(m_survey, m_records, m_file, m_progress)); }
    void folders() { leaveOut(writeClassFolders(m_survey, m_records, m_file, m_progress)); }
    void heatMaps() { leaveOut(writeHeatMaps(m_survey, m_records, m_file, m_progress)); }

    void overlays()
    {
        std::erase_if(m_records, [this](RecordRef ref) { return m_survey.record(ref).box.isWhole(); });
        if (m_records.empty())
            throw Error("an overlay needs tiles or found plants, and none of these photos is cut into them");
        leaveOut(writeOverlays(m_survey, m_records, m_file, m_progress));
    }

    void treatment()
    {
        const Boundary boundary = ground({m_request.map.boundary, {}, {}}).boundary;
        const Treatment grid = treat(m_survey, m_request.filter.scope, boundary, m_request.map.plan,
                                     m_request.days.empty() ? "" : m_request.days.back());
        m_result.messages.push_back(fmt::format(
            "spray {:.4f} ha; unsure {:.4f} ha; clear {:.4f} ha; unsurveyed {:.4f} ha", grid.hectares(CellState::Spray),
            grid.hectares(CellState::Check), grid.hectares(CellState::Clear), grid.hectares(CellState::Unsurveyed)));
        if (grid.outside > 0)
            m_result.messages.push_back(
                fmt::format("outside the boundary, and not counted: {} photos or tiles", grid.outside));
        const Table table = watched(treatmentTable(grid), m_progress);
        m_result.records = table.rows;
        if (asksForGeoJson())
            writeGeoJson(table, m_file);
        else
            writeShapes(table);
    }

    void pdf()
    {
        ui::Report report{ui::toQt(m_request.title.empty() ? m_project.file().stem().string() : m_request.title),
                          m_request.filter,
                          {},
                          {},
                          m_request.days,
                          m_request.photosPerSpecies,
                          m_request.comparison.get()};
        if (isOnlyComparison()) {
            report.comparison->write(m_file, report.title);
            return;
        }
        report.ground = ground(m_request.map);
        if (m_request.map.planned)
            report.plan = m_request.map.plan;
        m_result.failures = ui::writeReport(m_survey, report, m_file, m_progress, m_result.messages);
    }

    void map()
    {
        ui::MapPlot plot{ground(m_request.map), {}};
        plot.scenes = ui::mapScenes(m_survey, m_request.filter, plot.ground,
                                    {m_request.mapMode, m_request.map.plan, m_request.days});
        if (std::ranges::none_of(plot.scenes, [](const ui::MapScene& scene) { return scene.problem.isEmpty(); }))
            throw Error(plot.scenes[0].problem.toStdString());
        ui::writePlot(m_file, plot, plot.printSize());
    }

    void chart()
    {
        const ui::SpeciesPlot plot(m_survey, summarise(m_survey, m_records));
        ui::writePlot(m_file, plot, plot.printSize());
    }

    void matrix()
    {
        const ui::MatrixPlot plot(m_survey, evaluate(m_survey, m_request.filter.scope, Truth::ReviewsAndLabels)[0],
                                  false);
        m_result.records = plot.evaluation().confusion.accuracy().whole;
        if (m_result.records == 0)
            throw Error("a confusion matrix needs reviews or imported labels, and there are none");
        ui::writePlot(m_file, plot, plot.printSize());
    }

    const Project& m_project;
    const Survey& m_survey;
    const ui::ExportRequest& m_request;
    const Progress& m_progress;
    Records m_records;
    fs::path m_file;
    ui::Exported m_result;
};

} // namespace

bool isPainted(const std::string& kind)
{
    return std::set<std::string>{"pdf", "overlays", "heatmaps", "map", "chart", "matrix"}.contains(kind);
}

ui::Exported exportSurvey(const Project& project, const Survey& survey, const ui::ExportRequest& request,
                          const Progress& progress)
{
    return Export(project, survey, request, progress).run();
}

} // namespace weedscope
