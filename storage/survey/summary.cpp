#include "storage/survey/summary.h"

#include "storage/survey/cover.h"

#include <algorithm>
#include <set>

namespace weedscope {

Summary summarise(const Survey& survey, std::span<const RecordRef> records)
{
    Summary summary;
    std::vector<SpeciesTotal> totals(survey.species().size());
    std::vector<bool> seen(survey.photos().size());
    PhotoShares shares(survey);
    double area = 0;
    for (const RecordRef ref : records) {
        const SurveyPhoto& photo = survey.photo(ref);
        const Record& record = survey.record(ref);
        if (!seen[ref.photo]) {
            seen[ref.photo] = true;
            ++summary.photos;
            summary.located += photo.position() ? 1 : 0;
        }
        const auto [share, examined] = shares.of(ref);
        area += examined;
        summary.tiles += record.box.isWhole() ? 0 : 1;
        SpeciesTotal& total = totals[record.label()];
        ++(survey.isUnsure(record) ? total.unsure : total.records);
        total.reviewed += record.isReviewed() ? 1 : 0;
        (survey.isUnsure(record) ? summary.unsureCover : total.cover) += share;
    }
    area = area > 0 ? area : 1;
    summary.unsureCover /= area;
    for (const SpeciesId species : listedSpecies(survey)) {
        SpeciesTotal& total = summary.species.emplace_back(totals[species]);
        total.species = species;
        total.cover /= area;
        summary.records += total.records + total.unsure;
        summary.unsure += total.unsure;
        summary.reviewed += total.reviewed;
        summary.weedCover += survey.species()[species].isWeed ? total.cover : 0;
    }
    return summary;
}

Summary summarise(const Survey& survey, const Filter& filter)
{
    PhotoShares shares(survey);
    const auto areaOf = [&](const Records& records) {
        double area = 0;
        for (const RecordRef ref : records)
            area += shares.of(ref).examined;
        return area;
    };
    const Records records = select(survey, filter);
    Summary summary = summarise(survey, records);
    const double part = records.empty() ? 0 : areaOf(records) / areaOf(select(survey, {filter.scope}));
    summary.weedCover *= part;
    summary.unsureCover *= part;
    for (SpeciesTotal& total : summary.species)
        total.cover *= part;
    return summary;
}

std::vector<SpeciesId> listedSpecies(const Survey& survey)
{
    std::vector<SpeciesId> listed;
    for (SpeciesId species = 0; species < std::ssize(survey.species()); ++species)
        if (survey.species()[species].listed)
            listed.push_back(species);
    std::ranges::stable_sort(listed, {}, [&](SpeciesId species) { return survey.species()[species].position; });
    return listed;
}

std::vector<std::string> daysOf(const Survey& survey, std::span<const RecordRef> records)
{
    std::set<std::string_view> days;
    for (const RecordRef ref : records)
        days.insert(survey.photo(ref).day());
    days.erase("");
    return {days.begin(), days.end()};
}

Records recordsOfPhoto(const Survey& survey, std::uint32_t photo)
{
    Records records;
    for (RecordRef ref{photo, 0}; survey.has(ref); ++ref.record)
        records.push_back(ref);
    return records;
}

} // namespace weedscope
