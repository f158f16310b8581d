#include "storage/project/runs.h"

#include "engine/core/error.h"
#include "storage/project/edits.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace weedscope {
namespace {

namespace fs = std::filesystem;
using sql::orNull;

template <class Item> std::vector<Item> parseList(const Project& project, const std::string& json)
try {
    return nlohmann::json::parse(json).get<std::vector<Item>>();
} catch (const nlohmann::json::exception&) {
    throw FileError(project.file(), "the project is damaged: its classes or scores cannot be read");
}

std::string scoresText(const Answer& answer)
{
    return fmt::format("[{}]", fmt::join(answer.scores, ","));
}

// A photo's only tile is the photo, and shares its review and its label.
Box storedBox(const Result& result, const Answer& answer)
{
    return result.answers.size() == 1 && answer.box == Box().within(result.facts.size) ? Box() : answer.box;
}

class PhotoWriter {
public:
    explicit PhotoWriter(const Project& project) : m_project(project) {}

    PhotoId write(const std::string& path, const Result& result, std::vector<PhotoId>& changed)
    {
        const PhotoFacts& facts = result.facts;
        if (const Answer* first = result.answers.data(); !result.answers.empty())
            m_retag.run({path, facts.hash, facts.size.width, facts.size.height, scoresText(*first), first->box.y,
                         first->box.x});
        for (m_replace.with({path, facts.hash}); m_replace.next();)
            changed.push_back(m_replace.integer(0));
        followRename(path, facts.hash);
        const Capture& capture = facts.capture;
        return changed.emplace_back(m_add.runForInteger(
            {path, facts.hash, facts.stamp.bytes, facts.stamp.modified, facts.size.width, facts.size.height,
             orNull(capture.position, &Position::latitude), orNull(capture.position, &Position::longitude),
             capture.time, orNull(capture.utcOffsetSeconds), capture.camera,
             orNull(capture.footprint, &Footprint::longSideMetres), orNull(capture.footprint, &Footprint::heading)}));
    }

private:
    // The same content, gone from where it was, is the same photo, and keeps its reviews.
    void followRename(const std::string& path, const std::string& hash)
    {
        if (m_isKnown.runForInteger({path, hash}) != 0)
            return;
        std::optional<PhotoId> moved;
        for (m_twins.with({hash}); m_twins.next();)
            if (!moved && (m_twins.integer(2) != 0 || !isThere(m_project.restored(m_twins.text(1)))))
                moved = m_twins.integer(0);
        if (moved)
            m_rename.run({path, *moved});
    }

    [[nodiscard]] sql::Statement prepare(const char* text) const { return m_project.database().prepare(text); }

    const Project& m_project;
    // Other bytes with the very same scores are the same picture with its tags edited, which keeps its reviews.
    sql::Statement m_retag = prepare(R"(
        UPDATE OR IGNORE photos SET hash = ?2 WHERE path = ?1 AND hash != ?2 AND state != 'replaced' AND (width, height) = (?3, ?4)
        AND EXISTS (SELECT 1 FROM results WHERE photo = id AND (y, x) = (?6, ?7) AND scores = ?5))");
    sql::Statement m_replace =
        prepare("UPDATE photos SET state = 'replaced' WHERE path = ? AND hash != ? RETURNING id");
    sql::Statement m_isKnown = prepare("SELECT count(*) FROM photos WHERE path = ? AND hash = ?");
    // With a limit, a survey of identical frames still takes linear time.
    sql::Statement m_twins = prepare("SELECT id, path, state = 'replaced' FROM photos WHERE hash = ? LIMIT 4");
    sql::Statement m_rename = prepare("UPDATE photos SET path = ? WHERE id = ?");
    sql::Statement m_add = prepare(R"(
        INSERT INTO photos (path, hash, bytes, modified, width, height, latitude, longitude, taken, utc_offset, camera, long_side_metres, heading)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET (state, bytes, modified, latitude, longitude, taken, utc_offset, camera, long_side_metres, heading)
        = ('shown', ?3, ?4, ?7, ?8, ?9, ?10, ?11, ?12, ?13) RETURNING id)");
};

} // namespace

RunId startRun(const Project& project, const Run& run, const Paths& sources, bool onlyNew)
{
    const sql::Database& database = project.database();
    RunId id = 0;
    database.transaction([&] {
        const bool isFile = run.choice.model != run.modelName;
        id = database
                 .prepare("INSERT INTO runs (model, model_name, model_hash, classes, score_scale, engine, engine_name, "
                          "tile_side, only_new, stranger_score, finder, normalisation) "
                          "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id")
                 .runForInteger({isFile ? settledPath(run.choice.model).string() : run.choice.model, run.modelName,
                                 run.modelHash, nlohmann::json(run.classes).dump(), run.calibration.scoreScale,
                                 run.choice.engine, run.engineName, run.choice.tileSide, onlyNew ? 1 : 0,
                                 sql::orNull(run.calibration.strangerScore), run.choice.finder,
                                 run.choice.normalisation});
        sql::Statement addSource = database.prepare("INSERT OR IGNORE INTO sources VALUES (?, ?)");
        for (const fs::path& path : sources)
            if (isThere(path))
                addSource.run({id, project.stored(fs::is_directory(path) ? path / "" : path)});
        for (const std::string& name : run.classes)
            addSpecies(project, speciesNamed(name));
    });
    return id;
}

std::vector<PhotoId> record(const Project& project, RunId run, const Outcomes& outcomes)
{
    const sql::Database& database = project.database();
    std::vector<PhotoId> changed;
    database.transaction([&] {
        PhotoWriter photos(project);
        sql::Statement addResult = database.prepare("INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
        sql::Statement clearFailure = database.prepare("DELETE FROM failures WHERE path = ?");
        for (const Result& result : outcomes.results) {
            const std::string path = project.stored(result.file);
            const PhotoId photo = photos.write(path, result, changed);
            for (const Answer& answer : result.answers) {
                const Box box = storedBox(result, answer);
                addResult.run({photo, run, box.y, box.x, box.width, box.height, answer.prediction.label,
                               answer.prediction.confidence, scoresText(answer)});
            }
            if (result.answers.empty()) {
                addSpecies(project, {nothingFound, "", false});
                addResult.run({photo, run, 0, 0, 0, 0, nothingFoundLabel, 1.0, std::string("[]")});
            }
            clearFailure.run({path});
        }
        sql::Statement addFailure = database.prepare("INSERT OR REPLACE INTO failures VALUES (?, ?)");
        for (const Failure& failure : outcomes.failures)
            addFailure.run({project.stored(failure.file), failure.reason});
        database.prepare("UPDATE runs SET photos = photos + ? WHERE id = ?").run({std::ssize(outcomes.results), run});
    });
    return changed;
}

void finishRun(const Project& project, RunId run)
{
    project.database().prepare("UPDATE runs SET finished = strftime('%Y-%m-%dT%H:%M:%SZ') WHERE id = ?").run({run});
}

std::vector<StoredRun> runsOf(const Project& project)
{
    std::vector<StoredRun> runs;
    sql::Statement row = project.database().prepare(R"(
        SELECT id, model, engine, tile_side, model_name, model_hash, classes, score_scale, engine_name, started, finished, only_new, photos,
            stranger_score, finder, normalisation
        FROM runs WHERE photos > 0 OR (finished IS NULL AND EXISTS (SELECT 1 FROM sources WHERE run = id)) ORDER BY id)");
    while (row.next())
        runs.push_back({row.integer(0),
                        {{row.text(1), row.text(2), row.smallInteger(3), {}, row.text(14), row.text(15)},
                         row.text(4),
                         row.text(5),
                         parseList<std::string>(project, row.text(6)),
                         {row.real(7), row.isNull(13) ? std::nullopt : std::optional(row.real(13))},
                         row.text(8)},
                        row.text(9),
                        !row.isNull(10),
                        row.integer(11) != 0,
                        row.integer(12)});
    return runs;
}

Paths sourcesOf(const Project& project, RunId run)
{
    std::vector<std::string> paths;
    sql::Statement row = project.database().prepare("SELECT DISTINCT path FROM sources WHERE ?1 = 0 OR run = ?1");
    for (row.with({run}); row.next();)
        paths.push_back(project.restored(row.text(0)));
    // Sorted, whatever lies inside a folder follows it at once, and is dropped so that no photo is run twice.
    std::ranges::sort(paths);
    Paths outermost;
    for (const std::string& path : paths)
        if (outermost.empty() || outermost.back().has_filename() || !path.starts_with(outermost.back().native()))
            outermost.emplace_back(path);
    return outermost;
}

std::vector<Failure> failuresOf(const Project& project)
{
    std::vector<Failure> failures;
    for (sql::Statement row = project.database().prepare("SELECT path, reason FROM failures ORDER BY path");
         row.next();)
        failures.push_back({project.restored(row.text(0)), row.text(1)});
    return failures;
}

std::vector<std::int32_t> scoresOf(const Project& project, RunId run, PhotoId photo, Box box)
{
    sql::Statement row = project.database().prepare(
        "SELECT scores FROM results WHERE (photo, run, y, x, width, height) = (?, ?, ?, ?, ?, ?)");
    if (!row.with({photo, run, box.y, box.x, box.width, box.height}).next())
        return {};
    return parseList<std::int32_t>(project, row.text(0));
}

std::int64_t replacedPhotos(const Project& project)
{
    return project.database().prepare("SELECT count(*) FROM photos WHERE state = 'replaced'").runForInteger();
}

std::unordered_map<std::string, KnownPhoto> knownPhotos(const Project& project)
{
    std::unordered_map<std::string, KnownPhoto> known;
    sql::Statement row =
        project.database().prepare("SELECT path, bytes, modified, (SELECT max(run) FROM results WHERE photo = id), "
                                   "state = 'removed', "
                                   "(SELECT width > 0 OR finder != '' FROM results JOIN runs ON runs.id = run "
                                   "WHERE photo = photos.id ORDER BY run DESC LIMIT 1) FROM "
                                   "photos WHERE state != 'replaced'");
    while (row.next())
        known[project.restored(row.text(0))] = {
            {row.integer(1), row.integer(2)}, row.integer(3), row.integer(4) != 0, row.integer(5) != 0};
    return known;
}

} // namespace weedscope
