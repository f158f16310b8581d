#include "storage/export/survey_tables.h"

#include "engine/core/text.h"
#include "engine/core/times.h"
#include "storage/labels/unsure.h"

namespace weedscope {
namespace {

using enum Column::Type;

Row::Value textOrNothing(const std::string& text)
{
    return text.empty() ? Row::Value() : validUtf8(text);
}

Row::Value integer(std::int64_t value)
{
    return value;
}

Row rowOf(const Survey& survey, RecordRef ref, std::size_t rootLength)
{
    const SurveyPhoto& photo = survey.photo(ref);
    const Record& record = survey.record(ref);
    const Capture& capture = photo.facts.capture;
    const Run& run = survey.run(photo.run).run;
    const std::optional<Patch> patch = survey.patch(ref);
    const auto ifLocated = [&](const auto& value) { return patch ? Row::Value(value) : Row::Value(); };
    const auto ifTile = [&](int value) { return record.box.isWhole() ? Row::Value() : integer(value); };
    const Position place = patch.value_or(Patch()).centre;
    Row row{{validUtf8(photo.file.substr(rootLength)),
             labelOf(survey, record),
             std::string(labelSourceOf(record)),
             survey.isUnsure(record),
             survey.nameOf(record.named),
             record.confidence,
             textOrNothing(record.note),
             ifLocated(place.latitude),
             ifLocated(place.longitude),
             ifLocated(std::string(capture.position ? "camera" : "track")),
             textOrNothing(capture.time),
             textOrNothing(capture.utcOffsetSeconds ? "UTC" + utcOffsetText(*capture.utcOffsetSeconds) : ""),
             textOrNothing(capture.camera),
             integer(photo.facts.size.width),
             integer(photo.facts.size.height),
             ifTile(record.box.x),
             ifTile(record.box.y),
             ifTile(record.box.width),
             ifTile(record.box.height),
             textOrNothing(survey.isUnsure(record) ? "" : survey.species()[record.label()].taxon),
             textOrNothing(survey.nameOf(photo.importedLabel)),
             validUtf8(run.modelName),
             run.engineName,
             integer(photo.run),
             validUtf8(photo.file)}};
    if (patch)
        row.place = place;
    return row;
}

} // namespace

const char* labelSourceOf(const Record& record)
{
    return record.isReviewed() ? "review" : "model";
}

std::string labelOf(const Survey& survey, const Record& record)
{
    return survey.isUnsure(record) ? unsureLabel : survey.nameOf(record.label());
}

Table recordTable(const Survey& survey, const Records& records)
{
    return {"Photos",
            {{"file", Path},
             {"label"},
             {"label_source", Text, "source"},
             {"unsure", Flag},
             {"model_label", Text, "model_lbl"},
             {"confidence", Real},
             {"note"},
             {"latitude", Real},
             {"longitude", Real},
             {"position_source", Text, "pos_source"},
             {"time"},
             {"time_zone"},
             {"camera"},
             {"width", Integer},
             {"height", Integer},
             {"box_x", Integer},
             {"box_y", Integer},
             {"box_width", Integer},
             {"box_height", Integer},
             {"taxon"},
             {"imported_label", Text, "imported"},
             {"model"},
             {"engine"},
             {"run", Integer},
             {"path", Path}},
            records.size(),
            [&survey, &records, rootLength = survey.root().size()](std::size_t row) {
                return rowOf(survey, records[row], rootLength);
            }};
}

Table speciesTable(const Survey& survey, const Summary& summary)
{
    return {"Species",
            {{"species"},
             {"taxon"},
             {"weed", Flag},
             {"records", Integer},
             {"unsure", Integer},
             {"reviewed", Integer},
             {"cover", Real}},
            summary.species.size(),
            [&survey, totals = summary.species](std::size_t row) {
                const SpeciesTotal& total = totals[row];
                const Species& species = survey.species()[total.species];
                return Row{{species.name, textOrNothing(species.taxon), species.isWeed, total.records, total.unsure,
                            total.reviewed, total.cover}};
            }};
}

Table treatmentTable(const Treatment& treatment)
{
    std::vector<Stretch> stretches =
        stretchesOf(treatment.grid, [&](std::size_t cell) { return static_cast<int>(treatment.cells[cell].state); });
    std::erase_if(stretches,
                  [](const Stretch& each) { return each.kind == static_cast<int>(CellState::OutsideField); });
    const std::size_t rows = stretches.size();
    return {"Treatment",
            {{"state"}, {"spray", Flag}, {"cells", Integer}, {"hectares", Real}},
            rows,
            [&treatment, stretches = std::move(stretches)](std::size_t row) {
                const auto [area, kind, cells] = stretches[row];
                const auto state = static_cast<CellState>(kind);
                return Row{{std::string(nameOf(state)), state == CellState::Spray, integer(cells),
                            cells * treatment.grid.cellHectares()},
                           area};
            },
            true};
}

} // namespace weedscope
