#include "ui/live/source_actions.h"

#include "engine/video/cameras.h"
#include "engine/video/source_address.h"
#include "ui/plots/drawing.h"
#include "ui/session/paths.h"
#include "ui/widgets/labels.h"

#include <QAction>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QSettings>
#include <QUrl>

namespace weedscope::ui {
namespace {

QStringList videoSuffixes()
{
    return {"mp4", "m4v",  "mov", "mkv", "webm", "avi", "mjpeg", "mjpg",
            "mpg", "mpeg", "ts",  "mts", "m2ts", "wmv", "h264"};
}

/// Returns the button that accepts.
QPushButton* addButtons(QDialog& dialog, QFormLayout& form)
{
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    form.addRow(buttons);
    QPushButton* add = buttons->addButton(SourceActions::tr("Add"), QDialogButtonBox::AcceptRole);
    add->setDefault(true);
    dialog.setMinimumWidth(520);
    return add;
}

} // namespace

bool isVideoFile(const std::filesystem::path& path)
{
    const QFileInfo file(toText(path));
    return videoSuffixes().contains(file.suffix(), Qt::CaseInsensitive) && file.isFile();
}

SourceActions::SourceActions(QSettings& settings, QWidget* page) : QObject(page), m_settings(settings), m_page(page)
{
    const auto add = [this](const char* name, const QString& text, void (SourceActions::*ask)()) {
        QAction* action = m_actions.emplace_back(new QAction(text, this));
        action->setObjectName(name);
        connect(action, &QAction::triggered, this, ask);
    };
    add("addCamera", tr("&Camera…"), &SourceActions::askForCamera);
    add("addStream", tr("&Stream…"), &SourceActions::askForStream);
    add("addVideo", tr("&Video file…"), &SourceActions::askForFiles);
    add("addWatchedFolder", tr("Watched &folder…"), &SourceActions::askForFolder);
}

void SourceActions::askForCamera()
{
    QDialog dialog(m_page);
    dialog.setWindowTitle(tr("Add cameras"));
    auto* list = new QListWidget;
    list->setAccessibleName(tr("Cameras"));
    list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    for (const CameraListing& camera : listCameras()) {
        auto* item = new QListWidgetItem(tr("%1 (%2)").arg(toQt(camera.name), toQt(camera.node)), list);
        item->setData(Qt::UserRole, toQt(camera.id));
        if (!camera.reason.empty()) {
            item->setText(tr("%1: %2").arg(item->text(), toQt(camera.reason)));
            item->setFlags(Qt::NoItemFlags);
        }
    }
    auto* form = new QFormLayout(&dialog);
    form->addRow(plainLabel(list->count() > 0
                                ? tr("A camera is found again when it is plugged back in, whatever its number is then.")
                                : tr("No camera is plugged in.")));
    form->addRow(list);
    list->setHidden(list->count() == 0);
    QPushButton* add = addButtons(dialog, *form);
    add->setEnabled(false);
    connect(list, &QListWidget::itemSelectionChanged, add, [=] { add->setEnabled(!list->selectedItems().isEmpty()); });
    connect(list, &QListWidget::itemDoubleClicked, add, &QPushButton::click);
    list->setCurrentRow(0);
    if (dialog.exec() != QDialog::Accepted)
        return;
    QStringList ids;
    for (const QListWidgetItem* item : list->selectedItems())
        ids << item->data(Qt::UserRole).toString();
    Q_EMIT chosen(ids);
}

void SourceActions::askForStream()
{
    QDialog dialog(m_page);
    dialog.setWindowTitle(tr("Add a stream"));
    auto* address = new QLineEdit(m_settings.value("live/stream").toString());
    auto* user = new QLineEdit;
    auto* password = new QLineEdit;
    address->setObjectName("address");
    address->setPlaceholderText("rtsp://192.168.1.20/main");
    user->setObjectName("user");
    password->setObjectName("password");
    password->setEchoMode(QLineEdit::Password);
    auto* form = new QFormLayout(&dialog);
    form->addRow(tr("&RTSP or HTTP address"), address);
    form->addRow(tr("&User"), user);
    form->addRow(tr("&Password"), password);
    form->addRow(plainLabel(tr("The password is never stored, so a stream that needs one is not remembered.")));
    QPushButton* add = addButtons(dialog, *form);
    const auto showState = [=] { add->setEnabled(address->text().contains("://")); };
    connect(address, &QLineEdit::textChanged, add, showState);
    showState();
    if (dialog.exec() != QDialog::Accepted)
        return;
    QString text = address->text().trimmed();
    m_settings.setValue("live/stream", toQt(withoutSecrets(text.toStdString())));
    if (!user->text().isEmpty() || !password->text().isEmpty())
        text.insert(text.indexOf("://") + 3,
                    QUrl::toPercentEncoding(user->text()) + ':' + QUrl::toPercentEncoding(password->text()) + '@');
    Q_EMIT chosen({text});
}

void SourceActions::askForFiles()
{
    const QStringList files =
        QFileDialog::getOpenFileNames(m_page, tr("Add videos"), m_settings.value("live/folder").toString(),
                                      tr("Videos (*.%1);;All files (*)").arg(videoSuffixes().join(" *.")), nullptr,
                                      QFileDialog::HideNameFilterDetails);
    if (files.isEmpty())
        return;
    m_settings.setValue("live/folder", QFileInfo(files[0]).path());
    Q_EMIT chosen(files);
}

void SourceActions::askForFolder()
{
    const QString folder = QFileDialog::getExistingDirectory(m_page, tr("Watch a folder for new photos"),
                                                             m_settings.value("live/folder").toString());
    if (!folder.isEmpty())
        Q_EMIT chosen({folder});
}

} // namespace weedscope::ui
