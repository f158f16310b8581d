#include "storage/survey/filter.h"

#include "engine/core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace weedscope {
namespace {

bool has(const std::vector<SpeciesId>& list, SpeciesId species)
{
    return std::ranges::find(list, species) != list.end();
}

bool inScope(const SurveyPhoto& photo, const Scope& scope)
{
    if (!photo.file.starts_with(scope.folder))
        return false;
    if (scope.firstDay.empty() && scope.lastDay.empty())
        return true;
    return !photo.day().empty() && photo.day() >= scope.firstDay &&
           (scope.lastDay.empty() || photo.day() <= scope.lastDay);
}

bool inState(const Survey& survey, const Record& record, ReviewState state)
{
    switch (state) {
    case ReviewState::Unreviewed:
        return !record.isReviewed();
    case ReviewState::Unsure:
        return survey.isUnsure(record);
    case ReviewState::Reviewed:
        return record.isReviewed();
    case ReviewState::Confirmed:
        return record.reviewed == record.named;
    case ReviewState::Corrected:
        return record.isReviewed() && record.reviewed != record.named;
    case ReviewState::Noted:
        return !record.note.empty();
    default:
        return true;
    }
}

bool inCells(const Survey& survey, RecordRef ref, const MatrixCells& cells)
{
    const Record& record = survey.record(ref);
    return (survey.runPair().compared == 0 || record.compared != noSpecies) &&
           has(cells.truths, truthOf(survey.photo(ref), record, cells.truth)) &&
           has(cells.answers, cells.ofComparedRun ? record.compared : record.named);
}

bool inArea(const Survey& survey, RecordRef ref, const Area& area)
{
    const std::optional<Patch> patch = survey.patch(ref);
    return patch && area.contains(patch->centre);
}

// What comes before confidence.
int rankOf(const Survey& survey, const Record& record, Order order)
{
    switch (order) {
    case Order::Species:
        return survey.species()[record.label()].position;
    case Order::ReviewState:
        return (record.isReviewed() ? 1 : 0) + (record.reviewed == record.named ? 1 : 0);
    case Order::Disagreement:
        return record.runsDisagree() ? 0 : 1;
    default:
        return 0;
    }
}

std::string namesOf(const Survey& survey, const std::vector<SpeciesId>& species)
{
    std::string names;
    for (const SpeciesId each : species)
        names += (names.empty() ? "" : " or ") + survey.nameOf(each);
    return names;
}

} // namespace

SpeciesId truthOf(const SurveyPhoto& photo, const Record& record, Truth truth)
{
    if (truth != Truth::Labels && record.isReviewed())
        return record.reviewed;
    return truth != Truth::Reviews && record.box.isWhole() ? photo.importedLabel : noSpecies;
}

Records select(const Survey& survey, const Filter& filter)
{
    const std::string text = caseFolded(filter.text);
    const auto mentions = [&](std::string_view where) { return caseFolded(where).find(text) != std::string::npos; };
    const auto isOfSpecies = [&](const Record& record) {
        return has(filter.species, record.label()) && (filter.state == ReviewState::Unsure || !survey.isUnsure(record));
    };
    Records records;
    for (RecordRef ref; ref.photo < survey.photos().size(); ++ref.photo) {
        const SurveyPhoto& photo = survey.photo(ref);
        if (!inScope(photo, filter.scope))
            continue;
        const bool isNamed = text.empty() || mentions(photo.name());
        for (ref.record = 0; ref.record < photo.records.size(); ++ref.record) {
            const Record& record = survey.record(ref);
            if ((filter.species.empty() || isOfSpecies(record)) && record.confidence >= filter.leastConfidence &&
                record.confidence <= filter.mostConfidence && inState(survey, record, filter.state) &&
                (!filter.runsDisagree || record.runsDisagree()) && (isNamed || mentions(record.note)) &&
                (!filter.cells || inCells(survey, ref, *filter.cells)) &&
                (!filter.scope.area || inArea(survey, ref, *filter.scope.area)))
                records.push_back(ref);
        }
    }
    return records;
}

void sort(const Survey& survey, Order order, Records& records)
{
    // Keys are copied out first: reaching each through the survey would miss the cache at every comparison.
    const auto sortBy = [&](auto keyOf) {
        std::vector<std::pair<decltype(keyOf(RecordRef())), RecordRef>> keyed;
        keyed.reserve(records.size());
        for (const RecordRef ref : records)
            keyed.emplace_back(keyOf(ref), ref);
        std::ranges::sort(keyed);
        std::ranges::transform(keyed, records.begin(), [](const auto& each) { return each.second; });
    };
    if (order == Order::File) {
        const std::size_t shared = survey.root().size();
        sortBy([&](RecordRef ref) { return std::string_view(survey.photo(ref).file).substr(shared); });
    } else if (order == Order::Date) {
        sortBy([&](RecordRef ref) {
            const std::string& time = survey.photo(ref).facts.capture.time;
            return time.empty() ? "none" : std::string_view(time);
        });
    } else {
        sortBy([&](RecordRef ref) {
            const Record& record = survey.record(ref);
            return order == Order::MostSure ? -record.confidence
                                            : 2 * rankOf(survey, record, order) + record.confidence;
        });
    }
}

std::string describe(const Survey& survey, const Filter& filter)
{
    constexpr std::array states = {"", "not reviewed", "unsure", "reviewed", "confirmed", "corrected", "with a note"};
    std::vector<std::string> parts = {namesOf(survey, filter.species),
                                      states.at(static_cast<std::size_t>(filter.state))};
    const auto addIf = [&](bool applies, const std::string& part) { parts.push_back(applies ? part : ""); };
    const Scope& scope = filter.scope;
    addIf(!scope.folder.empty(),
          "in the folder " + std::filesystem::path(scope.folder).parent_path().filename().string());
    addIf(!scope.firstDay.empty(), "from " + scope.firstDay);
    addIf(!scope.lastDay.empty(), "until " + scope.lastDay);
    addIf(scope.area.has_value(), "in an area selected on the map");
    addIf(filter.leastConfidence > 0 || filter.mostConfidence < 1,
          fmt::format("confidence {:.0f}% to {:.0f}%", 100 * filter.leastConfidence, 100 * filter.mostConfidence));
    addIf(filter.runsDisagree, "where the two runs disagree");
    addIf(!filter.text.empty(), "containing \"" + filter.text + '"');
    addIf(survey.runPair().shown != 0, fmt::format("from run {}", survey.runPair().shown));
    const auto kindOf = [&](const std::vector<SpeciesId>& species) -> std::string {
        if (species.size() <= 2)
            return namesOf(survey, species);
        return survey.species()[species[0]].isWeed ? "a weed" : "no weed";
    };
    if (filter.cells)
        parts.push_back(fmt::format("truly {}, named {}", kindOf(filter.cells->truths), kindOf(filter.cells->answers)));
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, "; "));
}

} // namespace weedscope
