#include "ui/session/model_list.h"

#include "engine/core/error.h"
#include "engine/model/library.h"
#include "ui/session/paths.h"

#include <QFileInfo>
#include <QSettings>

#include <algorithm>

namespace weedscope::ui {
namespace {

constexpr const char* addedKey = "addedModels";

} // namespace

ModelList::ModelList(QSettings& settings, QObject* parent) : QObject(parent), m_settings(settings)
{
    refresh();
}

QStringList ModelList::addedFiles() const
{
    return m_settings.value(addedKey).toStringList();
}

QList<std::pair<QString, QVariant>> ModelList::choices() const
{
    QList<std::pair<QString, QVariant>> choices;
    for (const ListedModel& model : m_models)
        choices.emplace_back(model.title, model.id);
    return choices;
}

const ListedModel* ModelList::find(const QString& id) const
{
    const auto found = std::ranges::find(m_models, id, &ListedModel::id);
    return found != m_models.end() ? &*found : nullptr;
}

void ModelList::refresh()
{
    using enum ListedModel::Source;
    std::vector<ListedModel> models;
    for (const NamedModel& model : namedModels())
        models.push_back({toText(model.name), toText(model.name), model.file, model.isBundled ? Bundled : Own});
    for (const QString& file : addedFiles())
        if (const QFileInfo info(file); info.isFile())
            models.push_back({file, info.fileName(), toPath(file), Added});
    if (std::exchange(m_models, models) != models)
        Q_EMIT changed();
}

QString ModelList::add(const QString& nameOrFile)
{
    refresh();
    for (const ListedModel& model : m_models)
        if (std::error_code absent;
            model.id == nameOrFile || std::filesystem::equivalent(model.file, toPath(nameOrFile), absent))
            return model.id;
    const QFileInfo file(nameOrFile);
    if (file.isFile()) {
        m_settings.setValue(addedKey, addedFiles() << file.absoluteFilePath());
        refresh();
    }
    return file.absoluteFilePath();
}

void ModelList::remove(const ListedModel& model)
{
    if (model.source == ListedModel::Source::Added) {
        QStringList files = addedFiles();
        files.removeAll(model.id);
        m_settings.setValue(addedKey, files);
    } else if (model.source == ListedModel::Source::Own) {
        if (QFile file(toText(model.file)); !file.moveToTrash())
            throw FileError(model.file, tr("cannot be moved to the trash: %1").arg(file.errorString()).toStdString());
    }
    refresh();
}

} // namespace weedscope::ui
