#pragma once

#include <QObject>
#include <QVariant>

#include <filesystem>
#include <vector>

class QSettings;

namespace weedscope::ui {

struct ListedModel {
    enum class Source : std::uint8_t { Bundled, Own, Added };

    /// As --model takes it: a name, or an added file.
    QString id;
    QString title;
    std::filesystem::path file;
    Source source = Source::Added;

    bool operator==(const ListedModel&) const = default;
};

/// The models to choose from: the bundled ones, those in the user's folder, and the files that were added. It reads
/// none of them.
class ModelList : public QObject {
    Q_OBJECT

public:
    /// The settings keep the added files.
    ModelList(QSettings& settings, QObject* parent);

    [[nodiscard]] const std::vector<ListedModel>& models() const { return m_models; }
    /// Titles and ids, for a combo box.
    [[nodiscard]] QList<std::pair<QString, QVariant>> choices() const;
    /// Null if it is not listed.
    [[nodiscard]] const ListedModel* find(const QString& id) const;

    /// Looks at the folders again. An added file that is absent, as on an unplugged drive, is left out until it
    /// returns.
    void refresh();
    /// Lists a file unless it is listed already. Returns the id for a name or a file.
    QString add(const QString& nameOrFile);
    /// One of the user's own goes to the trash, and an added file only leaves the list. Throws FileError.
    void remove(const ListedModel& model);

Q_SIGNALS:
    void changed();

private:
    [[nodiscard]] QStringList addedFiles() const;

    QSettings& m_settings;
    std::vector<ListedModel> m_models;
};

} // namespace weedscope::ui
