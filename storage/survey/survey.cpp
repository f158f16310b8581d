#include "storage/survey/survey.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/imaging/tiles.h"
#include "storage/project/runs.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace weedscope {
namespace {

constexpr const char* recordsQuery = R"(
    SELECT id, path, hash, bytes, modified, p.width, p.height, latitude, longitude, taken, utc_offset, camera, long_side_metres,
           heading, track_latitude, track_longitude, imported_label,
           r.run, r.x, r.y, r.width, r.height, r.label, r.confidence, other.label, species, note
    FROM photos p
    LEFT JOIN results r ON r.photo = id AND state = 'shown'
                       AND r.run = CASE ?1 WHEN 0 THEN (SELECT max(run) FROM results WHERE photo = id) ELSE ?1 END
    LEFT JOIN results other ON (other.photo, other.run, other.y, other.x, other.width, other.height)
                             = (id, nullif(?2, 0), r.y, r.x, r.width, r.height)
    LEFT JOIN reviews v ON (v.photo, v.y, v.x, v.width, v.height) = (id, r.y, r.x, r.width, r.height)
    WHERE id BETWEEN ?3 AND ?4 ORDER BY id)";

template <class Pair> std::optional<Pair> pairAt(const sql::Statement& row, int column)
{
    return row.isNull(column) ? std::nullopt : std::optional(Pair{row.real(column), row.real(column + 1)});
}

PhotoFacts factsOf(const sql::Statement& row)
{
    const std::optional<int> utcOffset = row.isNull(10) ? std::nullopt : std::optional(row.smallInteger(10));
    return {row.text(2),
            {row.smallInteger(5), row.smallInteger(6)},
            {pairAt<Position>(row, 7), row.text(9), utcOffset, row.text(11), pairAt<Footprint>(row, 12)},
            {row.integer(3), row.integer(4)}};
}

} // namespace

void Survey::load(const Project& project, RunPair runs)
{
    const std::vector<StoredRun> stored = runsOf(project);
    for (const RunId id : {runs.shown, runs.compared})
        if (id != 0 && std::ranges::find(stored, id, &StoredRun::id) == stored.end())
            throw FileError(project.file(), fmt::format("there is no run {}; 'weedscope runs' lists them", id));
    m_pair = runs;
    m_photos.clear();
    refresh(project, {});
}

void Survey::refresh(const Project& project, std::span<const PhotoId> changed)
{
    const std::uint64_t changesBefore = m_photoChanges;
    project.database().snapshot([&] {
        readLists(project);
        sql::Statement rows = project.database().prepare(recordsQuery);
        const PhotoId newest = m_photos.empty() ? 0 : m_photos.back().id;
        for (const PhotoId id : changed)
            if (id <= newest)
                readPhotos(project, rows, id, id);
        readPhotos(project, rows, newest + 1, std::numeric_limits<PhotoId>::max());
    });
    if (m_photoChanges != changesBefore)
        findRoot();
}

void Survey::readLists(const Project& project)
{
    for (SurveySpecies& species : m_species)
        species.listed = false;
    for (sql::Statement row =
             project.database().prepare("SELECT name, taxon, is_weed, position FROM species ORDER BY position");
         row.next();) {
        const SpeciesId id = speciesFor(row.text(0));
        m_species[id] = {{row.text(0), row.text(1), row.integer(2) != 0}, std::max(0, row.smallInteger(3))};
    }
    m_runs = runsOf(project);
    for (const StoredRun& stored : m_runs) {
        std::vector<SpeciesId>& classes = m_classesOfRun[stored.id] = {};
        for (const std::string& name : stored.run.classes)
            classes.push_back(speciesFor(name));
    }
    const std::string threshold = project.setting("threshold");
    m_threshold = defaultUnsureBelow;
    std::from_chars(threshold.data(), threshold.data() + threshold.size(), m_threshold);
}

void Survey::readPhotos(const Project& project, sql::Statement& rows, PhotoId first, PhotoId last)
{
    const auto speciesAt = [&](int column, RunId runId) {
        if (rows.integer(column) == nothingFoundLabel)
            return speciesFor(nothingFound);
        const std::vector<SpeciesId>& classes = m_classesOfRun[runId];
        if (static_cast<std::size_t>(rows.integer(column)) >= classes.size())
            throw FileError(project.file(),
                            "the project is damaged: a result of " + rows.text(1) + " does not suit its run");
        return classes[rows.integer(column)];
    };
    SurveyPhoto* current = nullptr;
    for (rows.with({m_pair.shown, m_pair.compared, first, last}); rows.next();) {
        if (const PhotoId id = rows.integer(0); current == nullptr || current->id != id) {
            current = &placeFor(id);
            const SurveyPhoto old = std::move(*current);
            *current = {id,
                        project.restored(rows.text(1)),
                        factsOf(rows),
                        pairAt<Position>(rows, 14),
                        speciesFor(rows.text(16)),
                        rows.integer(17)};
            m_photoChanges +=
                old.file != current->file || old.day() != current->day() || (old.run == 0) != (current->run == 0) ? 1
                                                                                                                  : 0;
        }
        if (current->run != 0)
            current->records.push_back(
                {{rows.smallInteger(18), rows.smallInteger(19), rows.smallInteger(20), rows.smallInteger(21)},
                 rows.real(23),
                 speciesAt(22, current->run),
                 speciesFor(rows.text(25)),
                 rows.isNull(24) ? noSpecies : speciesAt(24, m_pair.compared),
                 rows.text(26)});
    }
}

SurveyPhoto& Survey::placeFor(PhotoId id)
{
    if (m_photos.empty() || m_photos.back().id < id)
        return m_photos.emplace_back();
    return *std::ranges::lower_bound(m_photos, id, {}, &SurveyPhoto::id);
}

SpeciesId Survey::speciesFor(const std::string& name)
{
    if (name.empty())
        return noSpecies;
    auto known = m_speciesIds.find(name);
    if (known == m_speciesIds.end()) {
        const auto [byKey, isNew] = m_speciesIds.try_emplace(nameKey(name), m_species.size());
        if (isNew)
            m_species.push_back({speciesNamed(name), byKey->second});
        known = m_speciesIds.try_emplace(name, SpeciesId{byKey->second}).first;
    }
    m_species[known->second].listed = true;
    return known->second;
}

SpeciesId Survey::findSpecies(const std::string& name) const
{
    const auto known = m_speciesIds.find(nameKey(name));
    return known != m_speciesIds.end() && m_species[known->second].listed ? known->second : noSpecies;
}

const StoredRun& Survey::run(RunId id) const
{
    return *std::ranges::find(m_runs, id, &StoredRun::id);
}

std::optional<Patch> Survey::patch(RecordRef ref) const
{
    const std::optional<Position> camera = photo(ref).position();
    return camera ? std::optional(patchOf(*camera, photo(ref).facts, record(ref).box)) : std::nullopt;
}

void Survey::findRoot()
{
    std::optional<std::string_view> common;
    for (const SurveyPhoto& each : m_photos) {
        if (each.records.empty())
            continue;
        common = common.value_or(each.folder());
        while (!each.file.starts_with(*common))
            common = common->substr(0, common->rfind('/', common->size() - 2) + 1);
    }
    m_root = common.value_or("/");
}

void storeThreshold(const Project& project, double threshold)
{
    project.setSetting("threshold", fmt::format("{}", threshold));
}

std::int64_t reviewsOutOfSight(const Project& project, const Survey& survey)
{
    if (survey.runPair().shown != 0 || std::ranges::all_of(survey.runs(), [](const StoredRun& each) {
            return each.run.choice.tileSide == 0 && each.run.choice.finder.empty();
        }))
        return 0;
    std::int64_t count = project.database()
                             .prepare("SELECT count(*) FROM reviews JOIN photos ON id = photo WHERE state = 'shown'")
                             .runForInteger();
    for (const SurveyPhoto& photo : survey.photos())
        count -= std::ranges::count_if(
            photo.records, [](const Record& record) { return record.isReviewed() || !record.note.empty(); });
    return count;
}

} // namespace weedscope
