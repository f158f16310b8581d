#include "storage/project/schema.h"

#include "engine/core/error.h"

#include <fmt/core.h>

#include <array>

namespace weedscope {
namespace {

constexpr std::int64_t applicationId = 0x57454544; // "WEED"

// Entry n takes a project from version n to n + 1. Once released, an entry never changes.
constexpr std::array migrations = {R"(
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE species (
        key TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        taxon TEXT NOT NULL,
        is_weed INTEGER NOT NULL,
        position INTEGER NOT NULL);
    CREATE TABLE photos (
        id INTEGER PRIMARY KEY,
        path TEXT NOT NULL,
        hash TEXT NOT NULL,
        state TEXT NOT NULL DEFAULT 'shown' CHECK (state IN ('shown', 'removed', 'replaced')),
        bytes INTEGER NOT NULL,
        modified INTEGER NOT NULL,
        width INTEGER NOT NULL CHECK (width > 0),
        height INTEGER NOT NULL CHECK (height > 0),
        latitude REAL,
        longitude REAL,
        taken TEXT NOT NULL,
        utc_offset INTEGER,
        camera TEXT NOT NULL,
        long_side_metres REAL,
        heading REAL,
        track_latitude REAL,
        track_longitude REAL,
        track_start REAL,
        imported_label TEXT NOT NULL DEFAULT '',
        UNIQUE (path, hash));
    CREATE INDEX photos_by_hash ON photos (hash);
    CREATE TABLE runs (
        id INTEGER PRIMARY KEY,
        started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        finished TEXT,
        model TEXT NOT NULL,
        model_name TEXT NOT NULL,
        model_hash TEXT NOT NULL,
        classes TEXT NOT NULL,
        score_scale REAL NOT NULL,
        engine TEXT NOT NULL,
        engine_name TEXT NOT NULL,
        tile_side INTEGER NOT NULL,
        only_new INTEGER NOT NULL,
        photos INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE sources (run INTEGER NOT NULL REFERENCES runs, path TEXT NOT NULL, PRIMARY KEY (path, run)) WITHOUT ROWID;
    CREATE TABLE results (
        photo INTEGER NOT NULL REFERENCES photos,
        run INTEGER NOT NULL REFERENCES runs,
        y INTEGER NOT NULL,
        x INTEGER NOT NULL,
        width INTEGER NOT NULL,
        height INTEGER NOT NULL,
        label INTEGER NOT NULL,
        confidence REAL NOT NULL,
        scores TEXT NOT NULL,
        PRIMARY KEY (photo, run, y, x)) WITHOUT ROWID;
    CREATE TABLE reviews (
        photo INTEGER NOT NULL REFERENCES photos,
        y INTEGER NOT NULL,
        x INTEGER NOT NULL,
        width INTEGER NOT NULL,
        height INTEGER NOT NULL,
        species TEXT NOT NULL DEFAULT '',
        note TEXT NOT NULL DEFAULT '',
        changed TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        PRIMARY KEY (photo, y, x, width, height)) WITHOUT ROWID;
    CREATE TABLE edits (count INTEGER NOT NULL);
    INSERT INTO edits VALUES (0);
    CREATE TABLE failures (path TEXT PRIMARY KEY, reason TEXT NOT NULL);
    CREATE TABLE figures (
        run INTEGER NOT NULL REFERENCES runs,
        batch INTEGER NOT NULL,
        threads INTEGER NOT NULL,
        name TEXT NOT NULL,
        value REAL,
        scope TEXT NOT NULL,
        origin TEXT NOT NULL CHECK (origin IN ('measured', 'simulated', 'entered', 'published', 'unavailable')));
)",
                                   R"(
    DROP TABLE figures;
    CREATE TABLE benches (id TEXT PRIMARY KEY, started TEXT NOT NULL, machine TEXT NOT NULL, system TEXT NOT NULL);
    CREATE TABLE measurements (
        id TEXT PRIMARY KEY,
        bench TEXT NOT NULL REFERENCES benches ON DELETE CASCADE,
        engine TEXT NOT NULL,
        device TEXT NOT NULL,
        driver TEXT NOT NULL,
        model TEXT NOT NULL,
        model_hash TEXT NOT NULL,
        multiply_adds INTEGER NOT NULL,
        batch INTEGER NOT NULL CHECK (batch > 0),
        threads INTEGER NOT NULL,
        time_origin TEXT NOT NULL,
        time_scope TEXT NOT NULL,
        samples INTEGER NOT NULL,
        ms_per_image REAL NOT NULL,
        ms_per_image_margin REAL,
        p99_ms REAL,
        p99_ms_margin REAL,
        images_per_second REAL,
        images_per_second_margin REAL,
        quantiles_ms TEXT NOT NULL,
        layers TEXT NOT NULL,
        load_ms REAL,
        decode_ms REAL,
        resize_ms REAL,
        transfer_ms REAL,
        compute_ms REAL,
        setup_ms REAL,
        cycles_per_image REAL,
        idle_started REAL NOT NULL,
        idle_ended REAL NOT NULL,
        clock_mhz REAL,
        celsius REAL,
        busy_share REAL,
        labels TEXT NOT NULL,
        judged INTEGER NOT NULL,
        accuracy REAL,
        equals_reference INTEGER NOT NULL);
    CREATE TABLE repeats (
        measurement TEXT NOT NULL REFERENCES measurements ON DELETE CASCADE,
        number INTEGER NOT NULL,
        started REAL NOT NULL,
        ended REAL NOT NULL,
        samples_ms TEXT NOT NULL,
        PRIMARY KEY (measurement, number));
    CREATE TABLE powers (
        measurement TEXT NOT NULL REFERENCES measurements ON DELETE CASCADE,
        added REAL NOT NULL,
        origin TEXT NOT NULL,
        scope TEXT NOT NULL,
        meter TEXT NOT NULL,
        reason TEXT NOT NULL,
        watts REAL,
        watts_margin REAL,
        idle_watts REAL,
        readings TEXT NOT NULL,
        PRIMARY KEY (measurement, added));
)",
                                   R"(
    ALTER TABLE runs ADD COLUMN stranger_score REAL;
    ALTER TABLE runs ADD COLUMN finder TEXT NOT NULL DEFAULT '';
    ALTER TABLE runs ADD COLUMN normalisation TEXT NOT NULL DEFAULT '';
    ALTER TABLE measurements RENAME COLUMN equals_reference TO required;
    ALTER TABLE measurements ADD COLUMN equals_reference INTEGER;
    UPDATE measurements SET equals_reference = required;
    ALTER TABLE measurements DROP COLUMN required;
)"};

std::int64_t checkedVersion(const sql::Database& database, const std::filesystem::path& file)
{
    // SQLite takes a file of one byte for an empty database.
    if (database.prepare("SELECT count(*) FROM sqlite_schema").runForInteger() == 0 &&
        std::filesystem::file_size(file) != 1)
        return 0;
    const std::int64_t version = database.prepare("PRAGMA user_version").runForInteger();
    if (database.prepare("PRAGMA application_id").runForInteger() != applicationId || version < 1)
        throw FileError(file, "this is not a weedscope project");
    if (version > std::ssize(migrations))
        throw FileError(file, fmt::format("the project is in format {}, which needs a newer weedscope", version));
    return version;
}

} // namespace

void migrate(const sql::Database& database, const std::filesystem::path& file)
{
    if (checkedVersion(database, file) == std::ssize(migrations))
        return;
    // With a write-ahead log, the window can read while a run writes.
    database.execute("PRAGMA journal_mode = WAL");
    database.transaction([&] {
        // Read again under the lock: another process may have got here first.
        for (auto version = static_cast<std::size_t>(checkedVersion(database, file)); version < migrations.size();
             ++version)
            database.execute(migrations[version]);
        database.execute(
            fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", applicationId, migrations.size())
                .c_str());
    });
}

} // namespace weedscope
