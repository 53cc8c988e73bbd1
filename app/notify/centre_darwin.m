//go:build cgo

// The notification centre serves only a program in an app bundle, and throws at any other.
#import <Foundation/Foundation.h>
#import <UserNotifications/UserNotifications.h>

#include "_cgo_export.h"

static NSString *const undoName = @"undo";

@interface OSagentNoteDelegate : NSObject <UNUserNotificationCenterDelegate>
@end

@implementation OSagentNoteDelegate
- (void)userNotificationCenter:(UNUserNotificationCenter *)centre
    didReceiveNotificationResponse:(UNNotificationResponse *)response
             withCompletionHandler:(void (^)(void))done {
	osagentNotePressed((char *)response.notification.request.identifier.UTF8String, [response.actionIdentifier isEqualToString:undoName]);
	done();
}

- (void)userNotificationCenter:(UNUserNotificationCenter *)centre
       willPresentNotification:(UNNotification *)notification
         withCompletionHandler:(void (^)(UNNotificationPresentationOptions))present {
	present(UNNotificationPresentationOptionBanner | UNNotificationPresentationOptionList);
}
@end

static UNUserNotificationCenter *sharedCentre(void) {
	static UNUserNotificationCenter *centre;
	static OSagentNoteDelegate *delegate;
	static dispatch_once_t once;
	dispatch_once(&once, ^{
		if (NSBundle.mainBundle.bundleIdentifier == nil || ![NSBundle.mainBundle.bundlePath hasSuffix:@".app"]) {
			return;
		}
		centre = UNUserNotificationCenter.currentNotificationCenter;
		delegate = [OSagentNoteDelegate new];
		centre.delegate = delegate;
		UNNotificationAction *undo = [UNNotificationAction actionWithIdentifier:undoName title:@"Undo" options:UNNotificationActionOptionAuthenticationRequired];
		UNNotificationCategory *category = [UNNotificationCategory categoryWithIdentifier:undoName actions:@[ undo ] intentIdentifiers:@[] options:0];
		[centre setNotificationCategories:[NSSet setWithObject:category]];
	});
	return centre;
}

// The first note asks the user's leave, and is shown when they give it.
bool osagentPostNote(char *token, char *title, char *body, bool undoable) {
	@autoreleasepool {
		UNUserNotificationCenter *centre = sharedCentre();
		if (centre == nil) {
			return false;
		}
		UNMutableNotificationContent *content = [UNMutableNotificationContent new];
		content.title = [NSString stringWithUTF8String:title];
		content.body = [NSString stringWithUTF8String:body];
		content.categoryIdentifier = undoable ? undoName : @"";
		UNNotificationRequest *request = [UNNotificationRequest requestWithIdentifier:[NSString stringWithUTF8String:token] content:content trigger:nil];
		[centre requestAuthorizationWithOptions:UNAuthorizationOptionAlert
		                      completionHandler:^(BOOL granted, NSError *error) {
			                      if (granted) {
				                      [centre addNotificationRequest:request withCompletionHandler:nil];
			                      }
		                      }];
		return true;
	}
}

void osagentRemoveNote(char *token) {
	@autoreleasepool {
		[sharedCentre() removeDeliveredNotificationsWithIdentifiers:@[ [NSString stringWithUTF8String:token] ]];
	}
}
