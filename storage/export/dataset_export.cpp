#include "storage/export/dataset_export.h"

#include "engine/core/text.h"
#include "storage/export/destination.h"
#include "storage/export/photo_files.h"
#include "storage/export/survey_tables.h"
#include "storage/export/table_files.h"
#include "storage/labels/unsure.h"
#include "storage/survey/summary.h"

#include <nlohmann/json.hpp>

#include <set>

namespace weedscope {
namespace {

namespace fs = std::filesystem;

// Adds the extension to each name, and empties those of the records that could not be read.
std::vector<Failure> copyPictures(const Survey& survey, const Records& records, const fs::path& folder,
                                  std::vector<std::string>& names, const Progress& progress)
{
    std::vector<std::string> written(names.size());
    const auto write = [&](std::size_t place, const std::string& extension, const std::string& bytes) {
        written[place] = names[place] + extension;
        writeStream(folder / written[place], [&](std::ostream& out) { out << bytes; });
    };
    std::vector<Failure> failures =
        forEachPhoto(survey, records, progress, [&](const SurveyPhoto& photo, std::span<const std::size_t> places) {
            if (photo.records[0].box.isWhole()) {
                const std::string bytes = readFile(photo.file, photoFileLimit);
                checkUnchanged(photo.file, photo.facts.hash, contentHash(bytes));
                write(places[0], validUtf8(fs::path(photo.file).extension().native()), bytes);
                return;
            }
            const Photo whole = decodePhoto(photo.file, std::identity());
            checkUnchanged(photo.file, photo.facts.hash, whole.facts.hash);
            for (const std::size_t place : places) {
                const Box box = survey.record(records[place]).box;
                write(place, ".png", encodePng(cutOut(whole, box, {box.width, box.height})));
            }
        });
    names = std::move(written);
    return failures;
}

// Fit for a USB stick too, and never hidden or a way out of the export.
std::vector<std::string> folderNames(const Survey& survey)
{
    std::vector<std::string> names;
    std::set<std::string> taken;
    for (const Species& species : survey.species()) {
        std::string name = species.name;
        std::ranges::replace_if(
            name,
            [](unsigned char letter) {
                return letter < ' ' ||
                       std::string_view("/\\:*?\"<>|").find(static_cast<char>(letter)) != std::string_view::npos;
            },
            '_');
        if (name.starts_with('.'))
            name[0] = '_';
        while (caseFolded(name) == "labels.csv" || !taken.insert(caseFolded(name)).second)
            name += '_';
        names.push_back(name);
    }
    return names;
}

} // namespace

std::vector<Failure> writeClassFolders(const Survey& survey, const Records& records, const fs::path& folder,
                                       const Progress& progress)
{
    const std::vector<std::string> folders = folderNames(survey);
    std::vector<std::string> names = uniqueStems(survey, records);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Record& record = survey.record(records[i]);
        names[i].insert(0, folders[record.label()] + '/');
        if (survey.isUnsure(record))
            names[i].insert(0, std::string(unsureLabel) + '/');
    }
    std::vector<Failure> failures = copyPictures(survey, records, folder, names, progress);

    Records copied;
    for (std::size_t i = 0; i < names.size(); ++i)
        if (!names[i].empty())
            copied.push_back(records[i]);
    std::erase(names, "");
    Table table = recordTable(survey, copied);
    table.row = [&names, inner = table.row](std::size_t place) {
        Row row = inner(place);
        row.values[0] = names[place];
        return row;
    };
    writeCsv(table, folder / "labels.csv");
    return failures;
}

std::vector<Failure> writeFiftyOne(const Survey& survey, const Records& records, const fs::path& folder,
                                   const Progress& progress)
{
    const std::vector<std::string> keys = uniqueStems(survey, records);
    std::vector<std::string> names = keys;
    fs::create_directory(folder / "data");
    std::vector<Failure> failures = copyPictures(survey, records, folder / "data", names, progress);

    nlohmann::json dataset = {{"classes", nlohmann::json::array()}, {"labels", nlohmann::json::object()}};
    std::vector<std::size_t> classOf(survey.species().size());
    for (const SpeciesId species : listedSpecies(survey)) {
        classOf[species] = dataset["classes"].size();
        dataset["classes"].push_back(survey.nameOf(species));
    }
    const std::size_t unsureClass = dataset["classes"].size();
    if (summarise(survey, records).unsure > 0)
        dataset["classes"].push_back(unsureLabel);
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (names[i].empty())
            continue;
        const Record& record = survey.record(records[i]);
        nlohmann::json& target =
            dataset["labels"][keys[i]] = {{"label", survey.isUnsure(record) ? unsureClass : classOf[record.label()]},
                                          {"attributes",
                                           {{"label_source", labelSourceOf(record)},
                                            {"unsure", survey.isUnsure(record)},
                                            {"model_label", survey.nameOf(record.named)}}}};
        if (!record.isReviewed())
            target["confidence"] = record.confidence;
        if (!record.note.empty())
            target["attributes"]["note"] = record.note;
    }
    writeStream(folder / "labels.json", [&](std::ostream& out) { out << dataset << '\n'; });
    return failures;
}

} // namespace weedscope
