#include "storage/export/destination.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/imaging/photo_finder.h"
#include "storage/project/runs.h"

#include <set>
#include <sstream>

namespace weedscope {
namespace {

namespace fs = std::filesystem;

void check(const std::error_code& error, const fs::path& file)
{
    if (error)
        throw FileError(file, "cannot be written: " + error.message());
}

std::error_code systemError()
{
    return {errno, std::generic_category()};
}

// Each as its path from the folder and its size. What file managers leave behind does not count.
std::set<std::string> contentsOf(const fs::path& folder)
{
    std::set<std::string> contents;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
        if (const fs::path name = entry.path().filename();
            !entry.is_directory() && name != exportMarker && name != ".DS_Store" && name != "Thumbs.db")
            contents.insert(entry.path().native().substr(folder.native().size() + 1) + '\t' +
                            std::to_string(stampOf(entry).bytes));
    return contents;
}

void checkFolder(const fs::path& folder)
{
    if (!fs::is_directory(folder))
        throw FileError(folder, "this is a file, and the export is a folder");
    if (fs::is_empty(folder))
        return;
    if (!isThere(folder / exportMarker))
        throw FileError(folder, "this folder has other files in it; name a new or an empty one");
    std::set<std::string> added = contentsOf(folder);
    std::istringstream listed(readFile(folder / exportMarker, 1024 * mebibyte));
    for (std::string line; std::getline(listed, line, '\0');)
        added.erase(line);
    if (!added.empty())
        throw FileError(
            folder, "'" + added.begin()->substr(0, added.begin()->rfind('\t')) +
                        "' has been added or changed since the last export here, and would be lost; name a new folder");
}

// The paths are compared as the files that they lead to, so that a link or another letter case is no way round.
void checkNotAnInput(const Project& project, const fs::path& target, bool isFolder)
{
    const auto refuseIfAt = [&](const fs::path& file, const char* what) {
        if (std::error_code absent;
            isFolder ? file.native().starts_with((target / "").native()) : fs::equivalent(file, target, absent))
            throw FileError(target, std::string(isFolder ? "this holds " : "this is ") + what +
                                        ", and no export writes over it");
    };
    for (const char* ending : {"", "-wal", "-shm"})
        refuseIfAt(project.file().string() + ending, "the project");
    for (const std::string layer : {"boundary", "backdrop"}) {
        refuseIfAt(project.setting(layer), "a layer of the project's map");
        if (const std::string relative = project.setting(layer + "_relative"); !relative.empty())
            refuseIfAt(project.restored(relative), "a layer of the project's map");
    }
    for (const auto& [file, known] : knownPhotos(project))
        refuseIfAt(file, "a photo of the project");
    for (const Failure& failure : failuresOf(project))
        refuseIfAt(failure.file, "a photo of the project");
}

} // namespace

Destination::Destination(const Project* project, const fs::path& target, Kind kind) : m_kind(kind)
{
    if (target.empty())
        throw Error("an export needs a name");
    std::error_code error;
    m_target = fs::weakly_canonical(fs::absolute(target), error);
    check(error, target);
    if (!m_target.has_filename())
        m_target = m_target.parent_path();
    if (isThere(m_target)) {
        if (project != nullptr)
            checkNotAnInput(*project, m_target, kind == Kind::Folder && fs::is_directory(m_target));
        if (kind == Kind::Folder)
            checkFolder(m_target);
        else if (!fs::is_regular_file(m_target))
            throw FileError(target, fs::is_directory(m_target) ? "this is a folder; name a file in it"
                                                               : "this is not a regular file");
        else if ((hasPictureName(m_target) &&
                  (kind != Kind::Picture ||
                   readFile(m_target, photoFileLimit).find(pictureMark) == std::string::npos)) ||
                 caseFolded(m_target.extension().native()) == ".weedscope")
            throw FileError(target, "this is a photo or a project, and no export writes over one");
    }
    fs::create_directories(m_target.parent_path(), error);
    check(error, target);
    std::string stage = m_target.parent_path() / ".weedscope-partial-XXXXXX";
    check(::mkdtemp(stage.data()) == nullptr ? systemError() : std::error_code(), target);
    m_stage = stage;
    m_staged = m_stage / (kind == Kind::Folder ? "new" : m_target.filename());
    if (kind == Kind::Folder)
        fs::create_directory(m_staged);
}

Destination::~Destination()
{
    std::error_code leftBehind;
    fs::remove_all(m_stage, leftBehind);
}

void Destination::fill(const std::function<void(const fs::path&)>& write)
try {
    write(m_staged);
    if (m_kind == Kind::Folder)
        commitFolder();
    else
        commitFiles();
} catch (const FileError& error) {
    // The user knows the export by the name that they gave it.
    if (error.file().starts_with(m_stage.native()))
        throw FileError(m_target, error.reason());
    throw;
}

void Destination::commitFiles()
{
    const Paths files(fs::directory_iterator(m_stage), {});
    for (const fs::path& file : files)
        syncFile(file);
    std::error_code error;
    // Another program's indexes would no longer suit the shapes.
    if (m_kind == Kind::Shapefile)
        for (const char* index : {".qix", ".sbn", ".sbx"})
            fs::remove(fs::path(m_target).replace_extension(index), error);
    for (const fs::path& file : files) {
        const fs::path target = m_target.parent_path() / file.filename();
        // A report that was private stays so.
        if (const fs::file_status old = fs::status(target, error); fs::is_regular_file(old))
            fs::permissions(file, old.permissions(), error);
        fs::rename(file, target, error);
        check(error, target);
    }
}

void Destination::commitFolder()
{
    writeStream(m_staged / exportMarker, [this](std::ostream& out) {
        for (const std::string& line : contentsOf(m_staged))
            out << line << '\0';
    });
    std::error_code error;
    if (isThere(m_target)) {
        // Again, since the writing may have taken minutes.
        checkFolder(m_target);
        fs::rename(m_target, m_stage / "old", error);
        check(error, m_target);
    }
    fs::rename(m_staged, m_target, error);
    if (std::error_code noOldOne; error)
        fs::rename(m_stage / "old", m_target, noOldOne);
    check(error, m_target);
}

void writeStream(const fs::path& file, const std::function<void(std::ostream&)>& write)
{
    std::error_code reportedBelow;
    fs::create_directories(file.parent_path(), reportedBelow);
    std::ofstream out(file, std::ios::binary);
    if (out) {
        write(out);
        out.close();
    }
    if (!out)
        throw FileError(file, "cannot be written: " + systemError().message());
}

} // namespace weedscope
