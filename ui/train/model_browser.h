#pragma once

#include "engine/core/files.h"
#include "engine/model/facts.h"
#include "ui/session/lane.h"
#include "ui/session/model_list.h"

#include <QWidget>

class QPushButton;
class QTreeWidget;
class QTreeWidgetItem;

namespace weedscope::ui {

class ModelCard;
class Session;

/// Every model with its score and cost, and the chosen one's card. The files are read when it is first shown, off the
/// GUI thread.
class ModelBrowser : public QWidget {
    Q_OBJECT

public:
    ModelBrowser(Session& session, ModelList& models);

    void select(const QString& id);
    /// Of the selected model. A failure is reported to the session.
    void saveCopy(const std::filesystem::path& file);

Q_SIGNALS:
    void useWanted(const QString& id);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// It has neither facts nor a problem while it is being read.
    struct Reading {
        FileStamp stamp;
        std::optional<ModelFacts> facts = {};
        QString problem = {};
    };

    QLayout* makeButtons();
    void listModels();
    void read(const std::filesystem::path& file);
    void fillRow(QTreeWidgetItem& row, const ListedModel& model);
    void showSelected();
    void askToSaveCopy();
    void askToRemove();
    [[nodiscard]] const ListedModel* selected() const;

    Session& m_session;
    ModelList& m_models;
    QTreeWidget* m_table;
    ModelCard* m_card;
    QPushButton* m_use;
    QPushButton* m_copy;
    QPushButton* m_remove;
    QString m_selected;
    std::map<std::filesystem::path, Reading> m_readings;
    /// Last, so that its work ends before the rest goes.
    Lane m_lane;
};

} // namespace weedscope::ui
