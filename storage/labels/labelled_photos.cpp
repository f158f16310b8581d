#include "storage/labels/labelled_photos.h"

#include "engine/core/progress.h"
#include "engine/core/text.h"
#include "engine/imaging/photo_finder.h"
#include "storage/labels/label_table.h"
#include "storage/labels/unsure.h"
#include "storage/project/project.h"
#include "storage/project/species.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <span>

namespace weedscope {
namespace {

namespace fs = std::filesystem;

std::string classKey(const std::string& label)
{
    const std::optional<int> number = wholeNumber(label);
    return number ? std::to_string(*number) : nameKey(label);
}

class Collector {
public:
    void fail(fs::path file, std::string reason) { m_result.failures.push_back({std::move(file), std::move(reason)}); }

    void add(const fs::path& file, const std::string& label, std::optional<int> number)
    {
        if (label == unsureLabel)
            return;
        const Class fresh{number.value_or(std::numeric_limits<int>::max()), label};
        const auto known = m_classes.try_emplace(classKey(label), fresh).first;
        const auto [listed, isNew] = m_positions.try_emplace(file.lexically_normal(), m_photos.size());
        if (isNew) {
            m_photos.emplace_back(file, &known->second);
        } else if (const Class*& earlier = m_photos[listed->second].second;
                   earlier != nullptr && earlier != &known->second) {
            fail(file, fmt::format("it is labelled both '{}' and '{}'", earlier->name, label));
            earlier = nullptr;
        }
    }

    LabelledPhotos finish()
    {
        std::vector<Class*> order;
        order.reserve(m_classes.size());
        for (auto& [key, each] : m_classes)
            order.push_back(&each);
        std::ranges::stable_sort(order, {}, &Class::number);
        for (Class* each : order) {
            each->position = static_cast<int>(m_result.classes.size());
            m_result.classes.push_back(each->name);
        }
        for (auto& [file, label] : m_photos)
            if (label != nullptr)
                m_result.photos.push_back({std::move(file), label->position});
        return std::move(m_result);
    }

private:
    struct Class {
        int number = 0;
        std::string name;
        int position = 0;
    };

    std::map<std::string, Class> m_classes;
    std::map<std::string, std::size_t> m_positions;
    std::vector<std::pair<fs::path, const Class*>> m_photos;
    LabelledPhotos m_result;
};

// Lists made on Windows have its slashes, and need not have the letter case of the files.
class FileLocator {
public:
    fs::path locate(const fs::path& folder, std::string name)
    {
        std::ranges::replace(name, '\\', '/');
        if (isThere(folder / name))
            return folder / name;
        fs::path path = folder;
        for (const fs::path& part : fs::path(name))
            path = isThere(path / part) ? path / part : path / anyCase(path, part);
        return path;
    }

private:
    fs::path anyCase(const fs::path& folder, const fs::path& name)
    {
        const auto [listing, isNew] = m_listings.try_emplace(folder);
        std::error_code absent;
        if (isNew)
            for (const fs::directory_entry& entry : fs::directory_iterator(folder / ".", absent))
                listing->second.emplace(caseFolded(entry.path().filename().native()), entry.path().filename());
        const std::string key = caseFolded(name.native());
        return listing->second.count(key) == 1 ? listing->second.find(key)->second : name;
    }

    std::map<fs::path, std::multimap<std::string, fs::path>> m_listings;
};

/// Finds a project's photos by the ends of their paths, in any letter case.
class KnownFiles {
public:
    explicit KnownFiles(const Paths& files) : m_all(files.begin(), files.end())
    {
        for (const fs::path& file : files)
            m_byName[caseFolded(file.filename().native())].push_back(file);
    }

    [[nodiscard]] bool has(const fs::path& file) const { return !m_all.empty() && m_all.contains(settledPath(file)); }

    /// Those whose paths end most like this one. Only an absolute path may differ in the folders that it names.
    [[nodiscard]] Paths matching(std::string name) const
    {
        std::ranges::replace(name, '\\', '/');
        const fs::path wanted = fs::path(caseFolded(name)).lexically_normal();
        const auto namesakes = m_byName.find(wanted.filename());
        Paths best;
        const bool isAbsolute = wanted.is_absolute() || name.find(":/") == 1;
        std::ptrdiff_t mostParts = isAbsolute ? 1 : std::distance(wanted.begin(), wanted.end());
        for (const fs::path& file :
             namesakes != m_byName.end() ? std::span(namesakes->second) : std::span<const fs::path>()) {
            const fs::path folded = caseFolded(file.native());
            const auto last = std::make_reverse_iterator(wanted.end());
            const auto parts = std::distance(last, std::mismatch(last, std::make_reverse_iterator(wanted.begin()),
                                                                 std::make_reverse_iterator(folded.end()),
                                                                 std::make_reverse_iterator(folded.begin()))
                                                       .first);
            if (parts > mostParts)
                best.clear();
            mostParts = std::max(mostParts, parts);
            if (parts == mostParts)
                best.push_back(file);
        }
        return best;
    }

private:
    std::set<std::string> m_all;
    std::map<std::string, Paths> m_byName;
};

void collectTable(const fs::path& table, const fs::path& images, const KnownFiles& known, Collector& collector)
{
    const std::vector<LabelRow> rows = readLabelTable(table);
    const fs::path beside = table.parent_path();
    const Paths folders = images.empty() ? Paths{beside, beside / table.stem(), beside / "images"} : Paths{images};
    FileLocator locator;
    const auto folder = std::ranges::find_if(folders, [&](const fs::path& each) {
        return isThere(each / ".") &&
               std::ranges::any_of(rows, [&](const LabelRow& row) { return isThere(locator.locate(each, row.file)); });
    });
    if (folder == folders.end() &&
        std::ranges::all_of(rows, [&](const LabelRow& row) { return known.matching(row.file).empty(); }))
        throw FileError(table, fmt::format("none of its photos, such as {}, is in {}; add them to the project first, "
                                           "or name their folder with --images",
                                           rows.at(0).file, fs::absolute(folders[0] / ".").parent_path().string()));
    for (const LabelRow& row : rows) {
        const fs::path located = locator.locate(folder != folders.end() ? *folder : folders[0], row.file);
        const Paths matches = known.has(located) ? Paths() : known.matching(row.file);
        const fs::path& file = matches.size() == 1 ? matches[0] : located;
        if (matches.size() > 1)
            collector.fail(row.file, fmt::format("row {} of {} could mean {} or {}; put its folder before its name",
                                                 row.number, table.string(), matches[0].string(), matches[1].string()));
        else if (row.label.empty())
            collector.fail(file, fmt::format("row {} of {} gives it no label", row.number, table.string()));
        else
            collector.add(file, row.label, row.classNumber);
    }
}

void collectFolders(const fs::path& root, const std::stop_token& stop, Collector& collector)
{
    PhotoFinder finder({root});
    while (const std::optional<FoundPhoto> found = finder.next()) {
        if (stop.stop_requested())
            throw Cancelled();
        if (const auto* failure = std::get_if<Failure>(&*found)) {
            collector.fail(failure->file, failure->reason);
            continue;
        }
        const auto& file = std::get<fs::path>(*found);
        const fs::path inside = file.lexically_relative(root);
        if (inside.has_parent_path())
            collector.add(file, *inside.begin(), wholeNumber(inside.begin()->native()));
        else
            collector.fail(file, "it is in no class folder");
    }
}

} // namespace

LabelledPhotos readLabelledPhotos(const fs::path& source, const fs::path& images, const Paths& known,
                                  const std::stop_token& stop)
{
    Collector collector;
    std::error_code reportedWhenRead;
    const bool isFolder = fs::is_directory(source, reportedWhenRead);
    if (isFolder)
        collectFolders(source, stop, collector);
    else
        collectTable(source, images, KnownFiles(images.empty() ? known : Paths()), collector);
    LabelledPhotos labelled = collector.finish();
    if (labelled.photos.empty())
        throw FileError(
            source,
            isFolder
                ? "it has no class folders with pictures in them; for photos in one folder, give a CSV of their labels"
                : "it gives no photo a single label: " +
                      (labelled.failures.empty() ? "all are unsure" : labelled.failures[0].reason));
    return labelled;
}

void nameClassNumbers(LabelledPhotos& labelled, const std::vector<std::string>& classes)
{
    if (std::ranges::any_of(classes, [](const std::string& name) { return wholeNumber(name).has_value(); }))
        return;
    for (std::string& label : labelled.classes) {
        const std::optional<int> number = wholeNumber(label);
        if (number && (*number < 0 || *number >= std::ssize(classes)))
            throw Error(fmt::format("a label is the class number {}, but the model's run from 0 ({}) to {} ({})",
                                    *number, classes.front(), classes.size() - 1, classes.back()));
        const auto isAlias = [key = nameKey(label)](const std::string& name) {
            return key == nameKey(speciesNamed(name).taxon) || key == nameKey(name) + 's';
        };
        const auto aliased = std::ranges::find_if(classes, isAlias);
        if (number)
            label = classes[*number];
        else if (aliased != classes.end() && std::ranges::count(classes, nameKey(label), nameKey) == 0)
            label = *aliased;
    }
}

void matchToClasses(LabelledPhotos& labelled, const std::vector<std::string>& classes)
{
    nameClassNumbers(labelled, classes);
    std::vector<int> positions;
    for (const std::string& label : labelled.classes) {
        const auto named = std::ranges::find(classes, classKey(label), classKey);
        positions.push_back(named != classes.end() ? static_cast<int>(named - classes.begin()) : -1);
    }
    for (LabelledPhoto& photo : labelled.photos) {
        if (positions[photo.label] < 0)
            labelled.failures.push_back(
                {photo.file, fmt::format("the model has no class '{}'", labelled.classes[photo.label])});
        photo.label = positions[photo.label];
    }
    std::erase_if(labelled.photos, [](const LabelledPhoto& photo) { return photo.label < 0; });
    labelled.classes = classes;
}

} // namespace weedscope
