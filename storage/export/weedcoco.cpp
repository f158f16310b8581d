#include "storage/export/weedcoco.h"

#include "engine/core/text.h"
#include "storage/export/destination.h"
#include "storage/export/survey_tables.h"
#include "storage/export/weedcoco_facts.h"
#include "storage/survey/summary.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace weedscope {
namespace {

using Json = nlohmann::json;

constexpr const char* noPlant = "none";

std::string categoryOf(const Species& species)
{
    if (!species.taxon.empty())
        return (species.isWeed ? "weed: " : "crop: ") + caseFolded(species.taxon);
    if (!species.isWeed)
        return nameKey(species.name) == "crop" ? "crop" : noPlant;
    std::string subcategory = caseFolded(species.name);
    std::erase_if(subcategory, [](char letter) { return letter == '(' || letter == ')'; });
    return "weed: UNSPECIFIED (" + subcategory + ")";
}

Json annotationOf(const Survey& survey, RecordRef ref, std::size_t id, std::size_t category)
{
    const Record& record = survey.record(ref);
    Json annotation = {{"id", id},
                       {"image_id", survey.photo(ref).id},
                       {"category_id", category},
                       {"attributes",
                        {{"label_source", labelSourceOf(record)},
                         {"unsure", survey.isUnsure(record)},
                         {"model_label", survey.nameOf(record.named)}}}};
    if (!record.isReviewed())
        annotation["attributes"]["confidence"] = record.confidence;
    if (!record.note.empty())
        annotation["attributes"]["note"] = record.note;
    if (const Box box = record.box; !box.isWhole())
        annotation.update(
            {{"bbox", {box.x, box.y, box.width, box.height}}, {"area", box.width * box.height}, {"iscrowd", 0}});
    return annotation;
}

} // namespace

std::vector<std::string> writeWeedCoco(const Survey& survey, const Records& records, const std::string& facts,
                                       const std::filesystem::path& file, const Progress& progress)
{
    std::vector<std::string> names;
    std::vector<std::string> withoutTaxon;
    std::vector<std::size_t> categoryIds(survey.species().size());
    Json categories = Json::array();
    const auto idOf = [&](const std::string& name) {
        const std::size_t id = std::ranges::find(names, name) - names.begin();
        if (id == names.size())
            categories.push_back({{"id", id}, {"name", names.emplace_back(name)}});
        return id;
    };
    const Summary summary = summarise(survey, records);
    for (const SpeciesTotal& total : summary.species) {
        if (total.records == 0)
            continue;
        const Species& species = survey.species()[total.species];
        categoryIds[total.species] = idOf(categoryOf(species));
        if (species.isWeed && species.taxon.empty())
            withoutTaxon.push_back(species.name);
    }
    // The format has no category for doubt, and wants an annotation for every image.
    const std::size_t unsureId = summary.unsure > 0 ? idOf(noPlant) : 0;

    Json known = parseWeedCocoFacts(facts);
    std::vector<std::string> missing;
    for (const WeedCocoFact& fact : weedCocoFacts())
        if (!known[fact.group].contains(fact.key))
            missing.emplace_back(fact.key);
    known["agcontext"]["id"] = 0;
    const Json info = {{"description", known["metadata"].value("description", "Labels exported by weedscope")},
                       {"metadata", known["metadata"]}};

    const std::size_t rootLength = survey.root().size();
    writeStream(file, [&](std::ostream& out) {
        out << "{\"info\":" << info << ",\n\"agcontexts\":[" << known["agcontext"]
            << "],\n\"categories\":" << categories << ",\n\"images\":[";
        std::vector<bool> listed(survey.photos().size());
        for (const RecordRef& ref : records) {
            const SurveyPhoto& photo = survey.photo(ref);
            if (!listed[ref.photo])
                out << (&ref == records.data() ? "\n" : ",\n")
                    << Json{{"id", photo.id},
                            {"file_name", validUtf8(photo.file.substr(rootLength))},
                            {"width", photo.facts.size.width},
                            {"height", photo.facts.size.height},
                            {"agcontext_id", 0}};
            listed[ref.photo] = true;
        }
        out << "],\n\"annotations\":[";
        for (std::size_t i = 0; i < records.size(); ++i) {
            progress.at(i, records.size());
            const Record& record = survey.record(records[i]);
            out << (i == 0 ? "\n" : ",\n")
                << annotationOf(survey, records[i], i,
                                survey.isUnsure(record) ? unsureId : categoryIds[record.label()]);
        }
        out << "]}\n";
    });

    std::vector<std::string> messages;
    if (!missing.empty())
        messages.push_back(
            fmt::format("WeedCOCO also needs these facts; add them in the export dialog or with --context FILE: {}",
                        fmt::join(missing, ", ")));
    if (!withoutTaxon.empty())
        messages.push_back(fmt::format("written as 'weed: UNSPECIFIED', for want of a scientific name: {}",
                                       fmt::join(withoutTaxon, ", ")));
    if (summary.unsure > 0)
        messages.push_back(fmt::format("written as 'none', since they are unsure and not reviewed: {} photos or tiles",
                                       summary.unsure));
    return messages;
}

} // namespace weedscope
