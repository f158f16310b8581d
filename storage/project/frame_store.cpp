#include "storage/project/frame_store.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/imaging/decoders.h"
#include "storage/project/runs.h"
#include "storage/project/species.h"

#include <fmt/core.h>

namespace weedscope {

namespace fs = std::filesystem;

FrameStore::FrameStore(const fs::path& project, std::string session)
    : m_project(project, Project::Mode::CreateIfNew)
    , m_root(m_project.file().parent_path() / (m_project.file().stem().string() + "-frames"))
    , m_session(std::move(session))
{
    std::error_code error;
    for (fs::recursive_directory_iterator entry(m_root, error), end; !error && entry != end; entry.increment(error))
        if (std::error_code gone; entry->is_regular_file(gone))
            m_bytes += stampOf(entry->path()).bytes;
}

bool FrameStore::isWeed(const std::string& species) const
{
    sql::Statement row = m_project.database().prepare("SELECT is_weed FROM species WHERE key = ?");
    return row.with({nameKey(species)}).next() ? row.integer(0) != 0 : speciesNamed(species).isWeed;
}

void FrameStore::makeFolder()
{
    std::error_code error;
    fs::path folder = m_root / m_session;
    for (int number = 2; !fs::create_directories(folder, error); ++number) {
        if (error)
            throw FileError(folder, "cannot be made: " + error.message());
        folder = m_root / fmt::format("{}_{}", m_session, number);
    }
    m_folder = folder;
}

std::vector<PhotoId> FrameStore::add(const Run& run, const std::string& name, std::string_view jpeg, Size size,
                                     std::vector<Answer> answers)
{
    if (m_folder.empty())
        makeFolder();
    const fs::path file = m_folder / name;
    replaceFile(file, jpeg);
    m_bytes += std::ssize(jpeg);
    if (m_runId == 0 || run != m_run) {
        m_run = run;
        m_runId = startRun(m_project, run, {m_folder}, true);
        // Frames that have gone by cannot be continued with, so the run is whole at every moment.
        finishRun(m_project, m_runId);
    }
    const PhotoFacts facts{contentHash(jpeg), size, imaging::findExif(jpeg).capture, stampOf(file)};
    return record(m_project, m_runId, {{{file, facts, std::move(answers)}}, {}});
}

} // namespace weedscope
