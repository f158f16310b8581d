#include "app/commands/open_project.h"
#include "app/console/console.h"
#include "storage/export/survey_tables.h"
#include "storage/export/table_files.h"
#include "storage/project/runs.h"
#include "storage/survey/summary.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace weedscope::commands {
namespace {

using namespace console;

// `before` holds the JSON object's other members, each with its comma.
void printRows(Format format, const Table& table, const char* key, const std::string& before = {})
{
    std::string text = format == Format::Json ? fmt::format("{{{}\"{}\": [", before, key) : csvHeaderOf(table);
    for (std::size_t i = 0; i < table.rows; ++i) {
        text += format == Format::Json ? (i == 0 ? "\n" : ",\n") + jsonText(jsonOf(table, table.row(i)))
                                       : csvLineOf(table, table.row(i));
        if (text.size() > mebibyte)
            print(std::exchange(text, {}));
    }
    print(format == Format::Json ? text + "\n]}\n" : text);
}

} // namespace

int list(const Options& options)
{
    const OpenProject open(options);
    const Survey& survey = open.survey;
    Records records = select(survey, open.filter);
    sort(survey, options.order, records);
    if (options.limit > 0 && options.limit < records.size())
        records.resize(options.limit);
    if (options.format != Format::Table) {
        printRows(options.format, recordTable(survey, records), "results");
        return AllDone;
    }
    std::vector<Cells> rows = {{"Species", "From", "Confidence", "File", "Tile", "Note"}};
    for (const std::size_t rootLength = survey.root().size(); const RecordRef ref : records) {
        const Record& record = survey.record(ref);
        rows.push_back({survey.nameOf(record.label()),
                        survey.isUnsure(record) ? "model, unsure" : labelSourceOf(record), percent(record.confidence),
                        survey.photo(ref).file.substr(rootLength),
                        record.box.isWhole() ? "" : fmt::format("{},{}", record.box.x, record.box.y), record.note});
    }
    print(tableText(rows));
    return AllDone;
}

int summary(const Options& options)
{
    const OpenProject open(options);
    const Summary all = summarise(open.survey, open.filter);
    if (options.format != Format::Table) {
        printRows(options.format, speciesTable(open.survey, all), "species",
                  fmt::format(
                      R"("photos": {}, "located": {}, "records": {}, "reviewed": {}, "unsure": {}, "weed_cover": {}, )",
                      all.photos, all.located, all.records, all.reviewed, all.unsure, all.weedCover));
        return AllDone;
    }
    std::vector<Cells> rows = {{"Species", "Scientific name", "Weed", "Labels", "Reviewed", "Unsure guesses", "Cover"}};
    for (const SpeciesTotal& total : all.species) {
        const Species& species = open.survey.species()[total.species];
        rows.push_back({species.name, species.taxon, species.isWeed ? "yes" : "no", std::to_string(total.records),
                        std::to_string(total.reviewed), std::to_string(total.unsure), percent(total.cover)});
    }
    print(fmt::format("Photos: {}, {} with a position. Labels: {}, {} reviewed, {} unsure. Weed cover: {}.\n\n{}",
                      all.photos, all.located, all.records, all.reviewed, all.unsure, percent(all.weedCover),
                      tableText(rows)));
    return AllDone;
}

int runs(const Options& options)
{
    Json objects = Json::array();
    std::vector<Cells> rows = {{"Run", "Started", "Model", "Engine", "Look", "Photos", "State"}};
    for (const StoredRun& stored : runsOf(Project(options.project))) {
        const Run& run = stored.run;
        const int side = run.choice.tileSide;
        const std::string look = !run.choice.finder.empty()
                                     ? "find " + run.choice.finder.substr(0, run.choice.finder.find(','))
                                 : side > 0 ? fmt::format("tiles of {}", side)
                                            : "whole";
        objects.push_back({{"run", stored.id},
                           {"started", stored.started},
                           {"model", run.modelName},
                           {"model_hash", run.modelHash},
                           {"engine", run.choice.engine},
                           {"engine_name", run.engineName},
                           {"tile_size", side > 0 ? Json(side) : Json()},
                           {"finder", run.choice.finder.empty() ? Json() : Json(run.choice.finder)},
                           {"photos", stored.photos},
                           {"finished", stored.finished}});
        rows.push_back({std::to_string(stored.id), stored.started, run.modelName, run.engineName, look,
                        std::to_string(stored.photos), stored.finished ? "finished" : "unfinished"});
    }
    print(options.format == Format::Json  ? jsonText({{"runs", objects}}) + '\n'
          : options.format == Format::Csv ? csvText(objects)
                                          : tableText(rows));
    return AllDone;
}

} // namespace weedscope::commands
