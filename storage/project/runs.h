#pragma once

#include "storage/project/project.h"

#include <unordered_map>

// What models said. A run only adds to a project, and never touches what people said.
namespace weedscope {

/// A photo in which a finder found nothing is kept as one result for the whole photo, with this label and no scores.
/// So it counts as looked at, and a person can say what was missed.
inline constexpr int nothingFoundLabel = -1;
inline constexpr const char* nothingFound = "Nothing found";

/// `sources` are the files and folders that the run was given.
RunId startRun(const Project& project, const Run& run, const Paths& sources = {}, bool onlyNew = false);
/// In one transaction. Returns the photos that changed.
std::vector<PhotoId> record(const Project& project, RunId run, const Outcomes& outcomes);

void finishRun(const Project& project, RunId run);

/// Those that were given photos, oldest first.
std::vector<StoredRun> runsOf(const Project& project);

/// Of one run, or of all for 0; without those that lie inside another.
Paths sourcesOf(const Project& project, RunId run = 0);

/// The files that failed at their latest try.
std::vector<Failure> failuresOf(const Project& project);

/// Empty if the run did not look at that box.
std::vector<std::int32_t> scoresOf(const Project& project, RunId run, PhotoId photo, Box box);

/// Those whose files have since held another picture.
std::int64_t replacedPhotos(const Project& project);

struct KnownPhoto {
    FileStamp stamp;
    RunId latestRun = 0;
    bool removed = false;
    /// Into tiles or plants, by its latest run.
    bool tiled = false;
};

/// By settled path.
std::unordered_map<std::string, KnownPhoto> knownPhotos(const Project& project);

} // namespace weedscope
